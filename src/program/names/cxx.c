/* libiberty's demangler, with bounds on its output, time and stack. */

#include "program/names/cxx.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "program/names/libiberty.h"

/* libiberty's own limit refuses every symbol past 1,024 bytes. */
#define OPTIONS (DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT)

#define ABRIDGED_ARGUMENT_BYTES 160
#define MAX_ABRIDGED_SCOPES 64
#define MAX_TREE_NODES (16 * GMS_MAX_NAME_BYTES)
#define SPARE_STACK_BYTES (512 << 10)
#define MAX_STACK_BYTES (1 << 30)

typedef struct demangle_component Node;

typedef struct {
    GString *text;
    gsize limit;
    jmp_buf escape;
} Sink;

typedef enum { FAILED, COMPLETE, TOO_LONG } Outcome;

static void collect(const char *text, size_t length, void *data)
{
    Sink *sink = data;

    g_string_append_len(sink->text, text, length);
    /* The only way to stop it. It holds nothing but stack. */
    if (sink->text->len > sink->limit)
        longjmp(sink->escape, 1);
}

/* Prints tree, or else symbol. */
static Outcome print(const char *symbol, Node *tree, gsize limit, GString *text)
{
    Sink sink = {.text = g_string_truncate(text, 0), .limit = limit};

    if (setjmp(sink.escape) != 0)
        return TOO_LONG;
    if (tree)
        return cplus_demangle_print_callback(OPTIONS, tree, collect, &sink) ? COMPLETE : FAILED;
    return cplus_demangle_v3_callback(symbol, OPTIONS, collect, &sink) ? COMPLETE : FAILED;
}

/* Whether the node is an s_binary. */
static gboolean has_two_parts(const Node *node)
{
    switch (node->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return FALSE;
    default:
        return TRUE;
    }
}

/* Whether the tree, with its shared parts written out, is small enough to walk. */
static gboolean is_walkable(Node *tree)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    g_ptr_array_add(pending, tree);
    for (guint seen = 0; pending->len > 0; seen++) {
        const Node *node = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        if (seen > MAX_TREE_NODES)
            return FALSE;
        if (node && has_two_parts(node)) {
            g_ptr_array_add(pending, node->u.s_binary.left);
            g_ptr_array_add(pending, node->u.s_binary.right);
        } else if (node && (node->type == DEMANGLE_COMPONENT_LAMBDA ||
                            node->type == DEMANGLE_COMPONENT_DEFAULT_ARG)) {
            g_ptr_array_add(pending, node->u.s_unary_num.sub);
        }
    }
    return TRUE;
}

/* Before it prints a parameter pack the demangler searches it, which gives no output to stop at. */
static gboolean may_stall(const char *symbol)
{
    return strstr(symbol, "Dp") || strstr(symbol, "sp") || strstr(symbol, "sZ") ||
           strstr(symbol, "sP");
}

static Node *parse(const char *symbol, void **memory)
{
    *memory = NULL;
    return cplus_demangle_v3_components(symbol, OPTIONS, memory);
}

/* Cuts text after a bracket or comma, and closes the brackets that are open there. */
static void cut_arguments(GString *text)
{
    gsize cut = 0, open_at_cut = 0, open = 0;

    for (gsize i = 0; i < MIN(text->len, ABRIDGED_ARGUMENT_BYTES) && text->str[i] != '('; i++) {
        open += text->str[i] == '<';
        open -= text->str[i] == '>' && open > 0;
        if (text->str[i] == '<' || (i > 0 && text->str[i - 1] == ',')) {
            cut = i + 1;
            open_at_cut = open;
        }
    }
    g_string_append(g_string_truncate(text, cut), "…");
    while (open_at_cut-- > 0)
        g_string_append_c(text, '>');
}

/* Finds the templates that a function's name is made of. Drops its type, which repeats them. */
static void find_templates(Node *tree, GPtrArray *templates)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    g_ptr_array_add(pending, tree);
    for (guint seen = 0; pending->len > 0 && seen < 4 * MAX_ABRIDGED_SCOPES; seen++) {
        Node *node = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        while (node && node->type == DEMANGLE_COMPONENT_TYPED_NAME)
            *node = *node->u.s_binary.left;
        if (node && node->type == DEMANGLE_COMPONENT_LAMBDA)
            node->u.s_unary_num.sub = NULL;
        if (!node || !has_two_parts(node))
            continue;
        g_ptr_array_add(pending, node->u.s_binary.left);
        if (node->type == DEMANGLE_COMPONENT_TEMPLATE)
            g_ptr_array_add(templates, node);
        else
            g_ptr_array_add(pending, node->u.s_binary.right);
    }
}

/* The start of the arguments of the index-th template. A print that was stopped leaves marks in
 * its tree, so each has its own. */
static char *abridge_arguments(const char *symbol, guint index, gboolean may_print)
{
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    GString *text = g_string_new(NULL);
    Outcome outcome = FAILED;
    void *memory;

    find_templates(parse(symbol, &memory), templates);
    Node *arguments =
        index < templates->len ? ((Node *)templates->pdata[index])->u.s_binary.right : NULL;
    if (arguments && (may_print || is_walkable(arguments)))
        outcome = print(NULL, arguments, ABRIDGED_ARGUMENT_BYTES, text);
    if (outcome != COMPLETE)
        cut_arguments(outcome == FAILED ? g_string_truncate(text, 0) : text);
    free(memory);
    return g_string_free(text, FALSE);
}

static Outcome print_abridged(const char *symbol, GString *text)
{
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    void *memory;
    Node *tree = parse(symbol, &memory);
    Outcome outcome = FAILED;

    find_templates(tree, templates);
    g_autofree Node *arguments = g_new0(Node, templates->len);
    for (guint i = 0; i < templates->len; i++) {
        char *abridged = abridge_arguments(symbol, i, !may_stall(symbol));
        g_ptr_array_add(texts, abridged);
        arguments[i] =
            (Node){.type = DEMANGLE_COMPONENT_NAME, .u.s_name = {abridged, strlen(abridged)}};
        ((Node *)templates->pdata[i])->u.s_binary.right = &arguments[i];
    }
    if (tree && is_walkable(tree))
        outcome = print(NULL, tree, GMS_MAX_NAME_BYTES - strlen("(…)"), text);
    free(memory);
    if (outcome == COMPLETE) {
        const char *bracket = strrchr(text->str, '>');
        const char *qualifier = strstr(bracket ? bracket : text->str, " const");
        g_string_insert(text, qualifier ? qualifier - text->str : -1, "(…)");
    }
    return outcome;
}

static gboolean would_stall(const char *symbol)
{
    void *memory;

    /* A shorter symbol cannot double often enough. */
    if (strlen(symbol) < 80 || !may_stall(symbol))
        return FALSE;
    gboolean stalls = !is_walkable(parse(symbol, &memory));
    free(memory);
    return stalls;
}

static void *demangle(void *symbol)
{
    g_autoptr(GString) text = g_string_sized_new(255);
    Outcome outcome =
        would_stall(symbol) ? TOO_LONG : print(symbol, NULL, GMS_MAX_NAME_BYTES, text);

    /* It also gives up on arguments that are nested too deeply. */
    if (outcome != COMPLETE)
        outcome = print_abridged(symbol, text);
    return outcome == COMPLETE ? g_strndup(text->str, text->len) : NULL;
}

/* The demangler recurses as deep as a symbol is long, and keeps on the stack a copy of every
 * template for every reference. */
static guint64 estimate_stack(const char *symbol)
{
    guint64 length = 0, templates = 0, references = 0;

    for (; symbol[length]; length++) {
        templates += symbol[length] == 'I';
        references += symbol[length] == 'R' || symbol[length] == 'O';
    }
    return 512 * length + 64 * templates * references;
}

char *gms_cxx_demangle(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z"))
        return NULL;
    guint64 stack = estimate_stack(symbol);
    if (stack <= SPARE_STACK_BYTES)
        return demangle((void *)symbol);

    pthread_attr_t attributes;
    pthread_t thread;
    void *name = NULL;

    pthread_attr_init(&attributes);
    if (stack <= MAX_STACK_BYTES &&
        pthread_attr_setstacksize(&attributes, stack + 4 * SPARE_STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, demangle, (void *)symbol) == 0)
        pthread_join(thread, &name);
    pthread_attr_destroy(&attributes);
    return name;
}
