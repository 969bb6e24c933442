/* libiberty's demanglers for Rust, D and Ada, each kept from the symbols that it cannot bear. */

#include "program/names/languages.h"

#include <setjmp.h>
#include <string.h>

#include "program/names/cxx.h"
#include "program/names/fortran.h"
#include "program/names/libiberty.h"

/* D's demangler cannot be stopped. It recurses as deep as a symbol is long, and every three
 * references to an earlier type can triple its output. */
#define MAX_D_SYMBOL_BYTES 2048
#define MAX_D_REFERENCES 36

typedef struct {
    GString *text;
    jmp_buf escape;
} Sink;

GmsLanguage gms_language_of_source(const char *file_name)
{
    if (g_str_has_suffix(file_name, ".adb") || g_str_has_suffix(file_name, ".ads"))
        return GMS_LANGUAGE_ADA;
    return gms_fortran_is_source(file_name) ? GMS_LANGUAGE_FORTRAN : GMS_LANGUAGE_OTHER;
}

static guint count_characters(const char *text, const char *characters)
{
    guint count = 0;

    for (; (text = strpbrk(text, characters)); text++)
        count++;
    return count;
}

static void collect(const char *text, size_t length, void *data)
{
    Sink *sink = data;

    g_string_append_len(sink->text, text, length);
    if (sink->text->len > GMS_MAX_NAME_BYTES)
        longjmp(sink->escape, 1);
}

/* A name that is too long is left where it was stopped, for the caller to mark as cut. */
static gboolean print_rust(const char *symbol, GString *text)
{
    Sink sink = {.text = text};

    if (setjmp(sink.escape) != 0)
        return TRUE;
    return rust_demangle_callback(symbol, DMGL_NO_OPTS, collect, &sink);
}

char *gms_rust_demangle(const char *symbol)
{
    /* The older scheme is that of C++, with a hash of 16 digits as the name's last part. */
    const gsize length = strlen(symbol), hash_length = strlen("17h") + 16 + strlen("E");
    gboolean is_old = g_str_has_prefix(symbol, "_ZN") && length > hash_length &&
                      g_str_has_prefix(symbol + length - hash_length, "17h");

    if (!is_old && !g_str_has_prefix(symbol, "_R"))
        return NULL;
    GString *text = g_string_new(NULL);
    return g_string_free(text, !print_rust(symbol, text));
}

char *gms_d_demangle(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_D") || strlen(symbol) > MAX_D_SYMBOL_BYTES ||
        count_characters(symbol, "Q") > MAX_D_REFERENCES)
        return NULL;
    return dlang_demangle(symbol, DMGL_PARAMS);
}

char *gms_ada_demangle(const char *symbol)
{
    /* It leaves room for only one of the marks that grow, as "SO" does into "'Output". */
    if (count_characters(symbol, "SD") + (strstr(symbol, "___") != NULL) > 1)
        return NULL;
    char *name = ada_demangle(symbol, DMGL_NO_OPTS);

    /* What it does not understand comes back in angle brackets. */
    if (name[0] == '<')
        g_clear_pointer(&name, g_free);
    return name;
}
