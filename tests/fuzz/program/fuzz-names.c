/* Symbols: their suffixes, demangling and shortening. */
#include <string.h>

#include "fuzz/fuzz.h"
#include "program/names.h"
#include "program/names/cxx.h"
#include "program/object/symbols.h"

static void take_apart(const char *name)
{
    g_autofree char *brief = gms_name_shorten(name);
    G_GNUC_UNUSED g_autofree char *scope = gms_name_scope(name);

    g_assert_true(*brief || !*name);
    g_assert_true(!g_utf8_validate(name, -1, NULL) || g_utf8_validate(brief, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *symbol = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autofree char *name = gms_name_demangle_as(symbol, size % 2 == 1);
    G_GNUC_UNUSED g_autofree char *target = gms_symbol_stub_target(symbol);

    g_assert_true(g_utf8_validate(name, -1, NULL));
    /* A byte that is not text becomes a replacement character of three. */
    g_assert_cmpuint(strlen(name), <=, 3 * GMS_MAX_NAME_BYTES);
    take_apart(name);
    take_apart(symbol);
    return 0;
}
