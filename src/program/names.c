#include "program/names.h"

#include <string.h>

#include "base/text.h"
#include "program/cxx.h"
#include "program/fortran.h"
#include "program/suffix.h"

static char *make_safe(char *name)
{
    g_autofree char *owned = name;
    gsize length = strlen(name);
    gboolean is_plain = TRUE;

    if (length > GMS_MAX_NAME_BYTES) {
        memcpy(name + GMS_MAX_NAME_BYTES - sizeof "…", "…", sizeof "…");
        return gms_text_clean(name);
    }
    /* Without an early exit, so that it is vectorised. */
    for (gsize i = 0; i < length; i++)
        is_plain &= (guchar)(name[i] - ' ') <= '~' - ' ';
    return is_plain ? g_steal_pointer(&owned) : gms_text_clean(name);
}

char *gms_name_demangle_as(const char *symbol, gboolean is_fortran)
{
    gsize base = gms_suffix_parse(symbol).base, versionless = strcspn(symbol, "@");
    gsize length = MIN(base, versionless);
    char *bare = length > 0 ? g_strndup(symbol, length) : g_strdup(symbol);
    char *name = gms_cxx_demangle(bare);

    if (!name)
        name = gms_fortran_demangle(bare, is_fortran);
    if (!name)
        return make_safe(bare);
    g_free(bare);
    return make_safe(name);
}

char *gms_name_demangle(const char *symbol)
{
    return gms_name_demangle_as(symbol, strstr(symbol, "_mp_") || strstr(symbol, "_IP_"));
}
