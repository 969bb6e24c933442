#include "program/names/fortran.h"

#include <string.h>

/* Compilers write Fortran's names in lower case, and their own marks in upper case. */
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

/* gfortran's __module_MOD_name, or __module.submodule_MOD_name, and XL's __module_NMOD_name. */
static char *demangle_gnu(const char *symbol)
{
    static const char *const marks[] = {"_MOD_", "_NMOD_", "_IMOD_"};

    for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *mark = strstr(symbol + 2, marks[i]);
        if (!mark || !g_ascii_islower(symbol[2]) || !mark[strlen(marks[i])])
            continue;
        GString *name = g_string_new_len(symbol + 2, mark - symbol - 2);
        g_string_replace(name, ".", "::", 0);
        g_string_append_printf(name, "::%s", mark + strlen(marks[i]));
        return g_string_free(name, FALSE);
    }
    return NULL;
}

/* Flang's _QMmoduleSsubmoduleFhostPname, of which all but the last part may be absent. */
static char *demangle_flang(const char *symbol)
{
    g_autoptr(GString) name = g_string_new(NULL);

    for (const char *at = symbol + 2; *at && strchr("MSFP", *at);) {
        gsize length = strspn(at + 1, NAME_CHARACTERS);
        if (name->len > 0 && length > 0)
            g_string_append(name, "::");
        g_string_append_len(name, at + 1, length);
        if (*at == 'P')
            return length > 0 && !at[1 + length] ? g_strdup(name->str) : NULL;
        at += 1 + length;
    }
    return NULL;
}

/* name_, Intel's module_mp_name_ and host_IP_name_, and Cray's name$module_. */
static char *demangle_underscored(const char *symbol)
{
    g_autoptr(GString) name = g_string_new_len(symbol, strlen(symbol) - 1);
    char *dollar = strchr(name->str, '$');

    if (dollar) {
        *dollar = '\0';
        return g_strconcat(dollar + 1, "::", name->str, NULL);
    }
    g_string_replace(name, "_mp_", "::", 1);
    g_string_replace(name, "_IP_", "::", 1);
    return strspn(name->str, NAME_CHARACTERS ":") == name->len ? g_strdup(name->str) : NULL;
}

char *gms_fortran_demangle(const char *symbol, gboolean is_fortran)
{
    if (g_str_has_prefix(symbol, "__"))
        return demangle_gnu(symbol);
    if (g_str_has_prefix(symbol, "_Q"))
        return demangle_flang(symbol);
    if (is_fortran && g_ascii_islower(symbol[0]) && g_str_has_suffix(symbol, "_"))
        return demangle_underscored(symbol);
    return NULL;
}

gboolean gms_fortran_is_source(const char *file_name)
{
    static const char *const endings[] = {"f",   "for", "ftn", "fpp", "f77",
                                          "f90", "f95", "f03", "f08", "f18"};
    const char *dot = strrchr(file_name, '.');

    for (guint i = 0; dot && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(dot + 1, endings[i]) == 0)
            return TRUE;
    return FALSE;
}
