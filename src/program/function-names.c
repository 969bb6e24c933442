/* What a program's functions are called, worked out when first asked. */
#include <glib/gi18n.h>

#include "program/names.h"
#include "program/program-private.h"

static char *name_code(GmsProgram *program, guint32 function)
{
    const GmsPiece *entry = gms_program_function_entry(program, function);
    const char *symbol = entry->symbol;
    gsize length = strcspn(symbol, ".");
    gboolean is_fortran = FALSE;

    if (g_str_has_prefix(symbol, "MAIN__") || g_str_has_prefix(symbol, "_QQmain")) {
        const char *written = gms_debug_function_name(program->debug, entry->start);
        if (written && !g_str_equal(written, "main"))
            return g_strdup(written);
    }
    if (g_ascii_islower(symbol[0]) && symbol[length - 1] == '_') {
        GmsAnswer answer = gms_debug_is_fortran(program->debug, entry->start);
        is_fortran = answer == GMS_UNKNOWN ? program->symbols->uses_fortran : answer == GMS_YES;
    }
    return gms_name_demangle_as(symbol, is_fortran);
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
    if (!shorten)
        return name_code(program, function);
    const char *known = g_atomic_pointer_get(&program->names[function]);
    g_autofree char *made = known ? NULL : name_code(program, function);
    return gms_name_shorten(known ? known : made);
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
