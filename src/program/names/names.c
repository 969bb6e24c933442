#include "program/names.h"

#include <string.h>

#include "base/text.h"
#include "program/names/cxx.h"
#include "program/names/fortran.h"
#include "program/names/suffix.h"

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

static char *demangle(const char *symbol, GmsLanguage language)
{
    char *name = gms_rust_demangle(symbol);

    if (!name)
        name = gms_cxx_demangle(symbol);
    if (!name)
        name = gms_d_demangle(symbol);
    if (!name && (language == GMS_LANGUAGE_ADA || g_str_has_prefix(symbol, "_ada_")))
        name = gms_ada_demangle(symbol);
    return name ? name : gms_fortran_demangle(symbol, language == GMS_LANGUAGE_FORTRAN);
}

char *gms_name_demangle_as(const char *symbol, GmsLanguage language)
{
    gsize base = gms_suffix_parse(symbol).base, versionless = strcspn(symbol, "@");
    gsize length = MIN(base, versionless);
    char *bare = length > 0 ? g_strndup(symbol, length) : g_strdup(symbol);
    char *name = demangle(bare, language);

    if (!name)
        return make_safe(bare);
    g_free(bare);
    return make_safe(name);
}

char *gms_name_demangle(const char *symbol)
{
    gboolean is_intel_fortran = strstr(symbol, "_mp_") || strstr(symbol, "_IP_");

    return gms_name_demangle_as(symbol,
                                is_intel_fortran ? GMS_LANGUAGE_FORTRAN : GMS_LANGUAGE_UNKNOWN);
}

gboolean gms_name_is_mangled(const char *symbol)
{
    return symbol[0] == '_' &&
           (symbol[1] == 'Z' || symbol[1] == 'Q' ||
            (symbol[1] == 'R' && g_ascii_isupper(symbol[2])) ||
            (symbol[1] == 'D' && g_ascii_isdigit(symbol[2])) || strstr(symbol, "_MOD_"));
}
