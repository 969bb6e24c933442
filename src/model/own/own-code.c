#include "model/own/own-code.h"

#include <string.h>

#include "program/named.h"

struct _GmsOwnCode {
    const GmsProfile *profile;
    GStrv rules;
    guint8 *modules, *functions; /* GmsAnswers, unknown until they are asked for */
    GHashTable *files;           /* interned file to its GmsAnswer, whatever the module */
};

/* These may stand anywhere in a path, as in a cross compiler's sysroot. */
static const char *const library_folders[] = {
    "/usr/include/",     "/usr/local/include/",
    "/include/c++/",     "/lib/gcc/",
    "/lib/gcc-cross/",   "/lib/clang/",
    "/libstdc++-v3/",    "/libgcc/",
    "/libgfortran/",     "/sysdeps/",
    "/newlib/libc/",     "/newlib/libm/",
    "/opt/spack/",       "/easybuild/software/",
    "/vcpkg_installed/", "/.conan/",
    "/.conan2/",         "/_deps/",
    "/site-packages/",   "/.cargo/registry/",
    "/mingw64/include/", "-mingw32/include/",
    "-eabi/include/",    "-linux-gnu/include/",
    "<built-in>",
};

static const char *const system_folders[] = {
    "/usr/lib",    "/usr/local/lib", "/lib/",     "/lib64/",    "/lib32/",         "/rustc/",
    "/opt/intel/", "/opt/nvidia/",   "/opt/rocm", "/opt/cray/", "/usr/local/cuda", "/nix/store/",
};

/* These are known by name too, since a copy of one may lie anywhere. */
static const char *const system_modules[] = {
    "ld-linux",   "libc.so",     "libc-2.", "libm.so",  "libm-2.",    "libmvec",
    "libpthread", "libstdc++",   "libc++",  "libgcc_s", "libgomp",    "libomp",
    "libiomp",    "libgfortran", "libmpi",  "libopen-", "linux-vdso",
};

/* For code without lines. */
static const char *const library_names[] = {
    "std::", "__",           "boost::",         "Eigen::",   "_IO_",
    "_int_", "operator new", "operator delete", "_gfortran_"};

static gboolean starts_with_any(const char *text, const char *const *prefixes, gsize count)
{
    for (gsize i = 0; i < count; i++)
        if (g_str_has_prefix(text, prefixes[i]))
            return TRUE;
    return FALSE;
}

static gboolean is_library_path(const char *path)
{
    for (gsize i = 0; i < G_N_ELEMENTS(library_folders); i++)
        if (strstr(path, library_folders[i]))
            return TRUE;
    return starts_with_any(path, system_folders, G_N_ELEMENTS(system_folders)) ||
           ((g_str_has_prefix(path, "/opt/") || strstr(path, "conda")) &&
            strstr(path, "/include/"));
}

gboolean gms_code_rule_covers(const char *rule, const char *path)
{
    gsize length = *rule ? strlen(rule + 1) : 0;

    return length > 0 && g_str_has_prefix(path, rule + 1) &&
           (strchr("/\\", path[length]) || rule[length] == '/');
}

static GmsAnswer ask_rules(const GmsOwnCode *own, const char *path)
{
    const char *best = "";

    for (char **rule = own->rules; rule && *rule; rule++)
        if (strlen(*rule) >= strlen(best) && gms_code_rule_covers(*rule, path))
            best = *rule;
    return !*best ? GMS_UNKNOWN : *best == GMS_RULE_OWN ? GMS_YES : GMS_NO;
}

static const GmsProgramInfo *info_of(const GmsOwnCode *own, guint32 module)
{
    return gms_program_get_info(own->profile->modules[module].program);
}

static GmsAnswer ask_rules_of_module(const GmsOwnCode *own, guint32 module)
{
    return ask_rules(own, info_of(own, module)->name);
}

static gboolean judge_module(const GmsOwnCode *own, guint32 module)
{
    const GmsProgramInfo *info = info_of(own, module);
    GmsAnswer answer = ask_rules_of_module(own, module);

    if (answer != GMS_UNKNOWN || module == 0)
        return answer != GMS_NO;
    /* Whoever builds the executable with -g builds their own libraries that way too. */
    return !gms_program_is_named(own->profile->modules[module].program) &&
           !is_library_path(info->path) &&
           !starts_with_any(info->name, system_modules, G_N_ELEMENTS(system_modules)) &&
           (info->has_lines || !info_of(own, 0)->has_lines);
}

gboolean gms_own_code_has_module(GmsOwnCode *own, guint32 module)
{
    if (own->modules[module] == GMS_UNKNOWN)
        own->modules[module] = judge_module(own, module) ? GMS_YES : GMS_NO;
    return own->modules[module] == GMS_YES;
}

static gboolean has_file(GmsOwnCode *own, guint32 module, const char *file)
{
    gpointer known = NULL;

    if (!g_hash_table_lookup_extended(own->files, file, NULL, &known)) {
        GmsAnswer answer = ask_rules(own, file);

        known = GINT_TO_POINTER(answer == GMS_UNKNOWN && is_library_path(file) ? GMS_NO : answer);
        g_hash_table_insert(own->files, (gpointer)file, known);
    }
    return GPOINTER_TO_INT(known) == GMS_UNKNOWN ? gms_own_code_has_module(own, module)
                                                 : GPOINTER_TO_INT(known) == GMS_YES;
}

static gboolean judge_function(GmsOwnCode *own, guint32 function)
{
    const GmsProfile *profile = own->profile;
    guint32 module = gms_profile_module_of(profile, function, NULL) - profile->modules;
    GmsFunctionKind kind = gms_profile_function_kind(profile, function);

    if (kind == GMS_FUNCTION_STUB)
        return FALSE;
    /* Profiling overhead and code without a symbol keep their rows. */
    if (kind != GMS_FUNCTION_CODE)
        return kind != GMS_FUNCTION_NO_SYMBOL || gms_own_code_has_module(own, module);

    const char *file = gms_profile_function_place(profile, function).file;
    if (file)
        return has_file(own, module, file);
    if (function == gms_profile_main_function(profile))
        return TRUE;
    /* Beside code with lines, code without them was linked in from a static library. */
    return gms_own_code_has_module(own, module) &&
           (ask_rules_of_module(own, module) == GMS_YES || !info_of(own, module)->has_lines) &&
           !starts_with_any(gms_profile_function_short_name(profile, function), library_names,
                            G_N_ELEMENTS(library_names));
}

gboolean gms_own_code_has_function(GmsOwnCode *own, guint32 function)
{
    if (own->functions[function] == GMS_UNKNOWN)
        own->functions[function] = judge_function(own, function) ? GMS_YES : GMS_NO;
    return own->functions[function] == GMS_YES;
}

gboolean gms_own_code_has_place(GmsOwnCode *own, guint32 function, GmsPlace place)
{
    const GmsModule *module = gms_profile_module_of(own->profile, function, NULL);

    return place.file ? has_file(own, module - own->profile->modules, place.file)
                      : gms_own_code_has_function(own, function);
}

GmsOwnCode *gms_own_code_new(const GmsProfile *profile, const char *const *rules)
{
    GmsOwnCode *own = g_new(GmsOwnCode, 1);

    *own = (GmsOwnCode){profile, g_strdupv((GStrv)rules), g_new0(guint8, profile->n_modules),
                        g_new0(guint8, profile->n_functions), g_hash_table_new(NULL, NULL)};
    return own;
}

void gms_own_code_free(GmsOwnCode *own)
{
    g_strfreev(own->rules);
    g_free(own->modules);
    g_free(own->functions);
    g_hash_table_unref(own->files);
    g_free(own);
}
