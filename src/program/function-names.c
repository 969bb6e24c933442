/* What a program's functions are called, worked out when first asked. */
#include <glib/gi18n.h>

#include "program/names.h"
#include "program/names/cxx.h"
#include "program/program-private.h"
#include "program/twins.h"

/* Names that may be C's are Fortran's if they end in "_", and Ada's if they hold "__". */
static GmsLanguage find_language(GmsProgram *program, const char *symbol, guint64 address)
{
    gboolean may_be_fortran = g_ascii_islower(symbol[0]) && symbol[strcspn(symbol, ".") - 1] == '_';
    gboolean may_be_ada = g_ascii_islower(symbol[0]) && strstr(symbol, "__");

    if (!may_be_fortran && !may_be_ada)
        return GMS_LANGUAGE_OTHER;
    GmsLanguage language = gms_debug_get_language(program->debug, address);
    if (language != GMS_LANGUAGE_UNKNOWN)
        return language;
    if (may_be_fortran && program->symbols->uses_fortran)
        return GMS_LANGUAGE_FORTRAN;
    return program->symbols->uses_ada ? GMS_LANGUAGE_ADA : GMS_LANGUAGE_OTHER;
}

static char *name_symbol(GmsProgram *program, const char *symbol, guint64 address, gboolean shorten)
{
    const char *written = g_str_has_prefix(symbol, "MAIN__") || g_str_has_prefix(symbol, "_QQmain")
                              ? gms_debug_function_name(program->debug, address)
                              : NULL;

    if (written && !g_str_equal(written, "main"))
        return g_strdup(written);
    g_autofree char *name = gms_name_demangle_as(symbol, find_language(program, symbol, address));
    return shorten ? gms_name_shorten(name) : g_steal_pointer(&name);
}

/* "load = store = …", since nothing tells which of them ran. */
static char *name_twins(GmsProgram *program, const GmsPiece *entry, gboolean shorten)
{
    g_autofree char *first = name_symbol(program, entry->symbol, entry->start, shorten);
    g_autofree char *second = NULL;
    gboolean has_more = FALSE;

    for (const char *const *twin = gms_program_piece_twins(program, entry); *twin && !has_more;
         twin++) {
        g_autofree char *name = name_symbol(program, *twin, entry->start, shorten);
        if (g_str_equal(name, first) || g_strcmp0(name, second) == 0)
            continue;
        has_more = second || strlen(first) + strlen(name) > GMS_MAX_NAME_BYTES;
        if (!has_more)
            second = g_steal_pointer(&name);
    }
    return g_strconcat(first, second ? " = " : "", second ? second : "", has_more ? " = …" : "",
                       NULL);
}

static char *name_stub(const char *symbol, gboolean shorten)
{
    g_autofree char *target = gms_symbol_stub_target(symbol);

    if (!target)
        return gms_name_demangle(symbol);
    g_autofree char *name = gms_name_demangle(target);
    g_autofree char *brief = shorten ? gms_name_shorten(name) : NULL;
    return g_strconcat(brief ? brief : name, strstr(symbol, "plt") ? "@plt" : "@stub", NULL);
}

static char *make_name(GmsProgram *program, guint32 function, gboolean shorten)
{
    switch (gms_program_function_kind(program, function)) {
    case GMS_FUNCTION_NO_SYMBOL:
        return g_strdup(_("(no symbol)"));
    case GMS_FUNCTION_OVERHEAD:
        return g_strdup(_("mcount (profiling overhead)"));
    case GMS_FUNCTION_STUB:
        return name_stub(gms_program_function_entry(program, function)->symbol, shorten);
    default:
        break;
    }
    const GmsPiece *entry = gms_program_function_entry(program, function);
    const char *full_name = g_atomic_pointer_get(&program->names[function]);

    if (gms_program_piece_twins(program, entry)[0])
        return name_twins(program, entry, shorten);
    if (shorten && full_name)
        return gms_name_shorten(full_name);
    return name_symbol(program, entry->symbol, entry->start, shorten);
}

static const char *get_name(GmsProgram *program, guint32 function, gboolean shorten)
{
    char **slot = shorten ? &program->short_names[function] : &program->names[function];

    if (!g_atomic_pointer_get(slot)) {
        char *name = make_name(program, function, shorten);
        if (!g_atomic_pointer_compare_and_exchange(slot, NULL, name))
            g_free(name);
    }
    return g_atomic_pointer_get(slot);
}

const char *gms_program_function_name(GmsProgram *program, guint32 function)
{
    return get_name(program, function, FALSE);
}

const char *gms_program_function_short_name(GmsProgram *program, guint32 function)
{
    return get_name(program, function, TRUE);
}
