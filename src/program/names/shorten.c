/* Takes a demangled name apart, far enough to tell the function's own name from the rest. */

#include <string.h>

#include "program/names.h"

#define ANONYMOUS "(anonymous namespace)"

typedef struct {
    const char *at;
    GString *text;
    gsize name_start; /* in text, after a preamble such as "virtual thunk to " */
    gsize scope_end;  /* in text, at the last "::"; 0 without one */
} Scanner;

static gboolean is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

static gboolean is_at_operator(const char *start, const char *at)
{
    return *at == 'o' && strncmp(at, "operator", 8) == 0 && !is_word_character(at[8]) &&
           (at == start || !is_word_character(at[-1]));
}

/* at is just after "operator". */
static const char *skip_operator_sign(const char *at)
{
    static const char *const signs[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                        ">>", "<=", ">=",  "->",  "<",   ">"};

    for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(at, signs[i]))
            return at + strlen(signs[i]);
    return at + strspn(at, "+-*/%^&|~!=,");
}

/* Past the bracket that closes the round, square or curly one at at. */
static const char *skip_brackets(const char *at)
{
    for (gsize depth = 0; *(at += strcspn(at, "()[]{}")); at++) {
        if (*at == '(' || *at == '[' || *at == '{')
            depth++;
        else if (--depth == 0)
            return at + 1;
    }
    return at;
}

/* Past the template arguments that start at at. Operands in expressions are in round brackets. */
static const char *skip_arguments(const char *at)
{
    const char *start = at;

    for (gsize depth = 0; *(at += strcspn(at, "<>([{o-"));) {
        if (*at == '(' || *at == '[' || *at == '{') {
            at = skip_brackets(at);
            gsize sign = strspn(at, "<>=");
            if (*at == '<' || (sign == 2 && at[sign] == '('))
                at += sign;
        } else if (is_at_operator(start, at)) {
            at = skip_operator_sign(at + 8);
        } else if (at[0] == '-' && at[1] == '>') {
            at += 2;
        } else if (*at == '>' && --depth == 0) {
            return at + 1;
        } else {
            depth += *at++ == '<';
        }
    }
    return at;
}

static void copy_to(Scanner *scanner, const char *end)
{
    g_string_append_len(scanner->text, scanner->at, end - scanner->at);
    scanner->at = end;
}

static void scan_arguments(Scanner *scanner)
{
    scanner->at = skip_arguments(scanner->at);
    g_string_append(scanner->text, "<…>");
}

static void scan_operator(Scanner *scanner)
{
    const char *word_end = scanner->at + 8;

    copy_to(scanner, skip_operator_sign(word_end));
    if (scanner->at > word_end) {
        if (g_str_has_prefix(scanner->at, " <"))
            copy_to(scanner, scanner->at + 1);
        return;
    }
    /* new, delete, a literal's suffix or the type of a conversion. */
    while (*scanner->at && *scanner->at != '(' && !g_str_has_prefix(scanner->at, "[abi:")) {
        if (*scanner->at == '<')
            scan_arguments(scanner);
        else
            copy_to(scanner, scanner->at + 1);
    }
}

/* "{lambda(int)#1}" becomes "{lambda#1}". */
static void scan_unnamed(Scanner *scanner)
{
    const char *end = skip_brackets(scanner->at);
    const char *number = memrchr(scanner->at, '#', end - scanner->at);

    if (number && g_str_has_prefix(scanner->at, "{lambda")) {
        g_string_append(scanner->text, "{lambda");
        scanner->at = number;
    }
    copy_to(scanner, end);
}

static const char *skip_qualifiers(const char *at)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};

    for (guint i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (g_str_has_prefix(at, qualifiers[i]))
            at += strlen(qualifiers[i]);
    return at;
}

static void drop_return_type(Scanner *scanner)
{
    g_string_truncate(scanner->text, scanner->name_start);
    scanner->scope_end = 0;
}

/* Where the name starts in a return type's "(*name", "(&name" or "(Class::*name"; else NULL. */
static const char *find_name_in_type(const char *at)
{
    const char *start = ++at;

    while (is_word_character(*at) || *at == ':' || *at == '<')
        at = *at == '<' ? skip_arguments(at) : at + 1;
    if ((*at != '*' && *at != '&') || (at > start && at[-1] != ':'))
        return NULL;
    return at + strspn(at, "*&");
}

/* Rust's "<Grid<T> as Trait>::step" is known by its type: "Grid<…>::step". */
static void scan_implementation(Scanner *scanner)
{
    const char *end = skip_arguments(scanner->at++), *trait = strstr(scanner->at, " as ");
    const char *bracket = scanner->at + strcspn(scanner->at, "<>");

    copy_to(scanner, trait && trait < bracket ? trait : bracket);
    if (*scanner->at == '<')
        g_string_append(scanner->text, "<…>");
    scanner->at = end;
}

/* Returns FALSE at the function's own parameters. */
static gboolean scan_round_bracket(Scanner *scanner)
{
    const char *at = scanner->at;
    gboolean follows_name = scanner->text->len > scanner->name_start;

    if (g_str_has_prefix(at, ANONYMOUS)) {
        copy_to(scanner, at + strlen(ANONYMOUS));
    } else if (!follows_name && find_name_in_type(at)) {
        /* The name is inside its return type: void (*name(int))(char). */
        scanner->at = find_name_in_type(at);
    } else if (g_str_equal(scanner->text->str + scanner->name_start, "__vector")) {
        /* This is still the return type: double __vector(2) name(int). */
        scanner->at = skip_brackets(at);
    } else if (follows_name && at[-1] == '!') {
        /* These are template arguments in D. */
        scanner->at = skip_brackets(at);
        g_string_append(scanner->text, "(…)");
    } else {
        scanner->at = follows_name ? skip_qualifiers(skip_brackets(at)) : skip_brackets(at);
        return !follows_name || g_str_has_prefix(scanner->at, "::") || *scanner->at == '.';
    }
    return TRUE;
}

static void scan_preamble(Scanner *scanner)
{
    static const char *const preambles[] = {
        "non-virtual thunk to ",  "virtual thunk to ",         "covariant return thunk to ",
        "TLS init function for ", "TLS wrapper function for ", "transaction clone for ",
    };

    for (guint i = 0; i < G_N_ELEMENTS(preambles); i++)
        if (g_str_has_prefix(scanner->at, preambles[i]))
            copy_to(scanner, scanner->at + strlen(preambles[i]));
    scanner->name_start = scanner->text->len;
}

static Scanner scan(const char *name)
{
    Scanner scanner = {name, g_string_new(NULL), 0, 0};

    scan_preamble(&scanner);
    for (gboolean more = TRUE; more && *scanner.at;) {
        const char *at = scanner.at;
        if (*at == '(') {
            more = scan_round_bracket(&scanner);
        } else if (*at == '<' && at == name) {
            scan_implementation(&scanner);
        } else if (*at == '<' || g_str_has_prefix(at, "::<")) {
            scanner.at = strchr(at, '<');
            scan_arguments(&scanner);
        } else if (*at == '{') {
            scan_unnamed(&scanner);
        } else if (*at == '[') {
            scanner.at = skip_brackets(at);
        } else if (g_str_has_prefix(at, " const::")) {
            scanner.at = skip_qualifiers(at);
        } else if (*at == ' ') {
            drop_return_type(&scanner);
            scanner.at++;
        } else if (is_at_operator(name, at)) {
            scan_operator(&scanner);
        } else {
            if (at[0] == ':' && at[1] == ':')
                scanner.scope_end = scanner.text->len;
            copy_to(&scanner, at + 1 + strcspn(at + 1, "(<{[ :o"));
        }
    }
    return scanner;
}

char *gms_name_shorten(const char *name)
{
    /* Without these it has nothing to leave out; a bracket after a space is a remark. */
    const char *first = strpbrk(name, "(<[");
    gboolean is_remark = first && *first == '(' && (first == name || first[-1] == ' ') &&
                         !*skip_brackets(first) && !strchr(first, '<');

    /* Ada's operators are in quotes: vectors."<". */
    if (!first || is_remark || (first > name && first[-1] == '"' && *first == '<'))
        return g_strdup(name);
    g_autoptr(GString) text = scan(name).text;
    return g_strdup(text->len > 0 ? text->str : name);
}

char *gms_name_scope(const char *name)
{
    Scanner scanner = scan(name);
    g_autoptr(GString) text = scanner.text;

    if (scanner.scope_end <= scanner.name_start)
        return NULL;
    return g_strndup(text->str + scanner.name_start, scanner.scope_end - scanner.name_start);
}
