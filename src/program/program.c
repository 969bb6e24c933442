#include <glib/gi18n.h>

#include "base/error.h"
#include "base/limits.h"
#include "formats/kind.h"
#include "program/debug-files/debug-file.h"
#include "program/program-private.h"

static gboolean check_kind(const GmsObject *object, const char *path, GError **error)
{
    if (gms_object_is_debug_only(object))
        return gms_fail(error, GMS_ERROR_INVALID, path,
                        _("this holds only debug information; give the executable as well"));
    if (!object->is_linked)
        return gms_fail(error, GMS_ERROR_INVALID, path, "%s",
                        gms_kind_explain_unknown(g_bytes_get_data(object->bytes, NULL),
                                                 g_bytes_get_size(object->bytes)));
    if (object->code->len == 0)
        return gms_fail(error, GMS_ERROR_INVALID, path, _("the executable holds no code"));
    return TRUE;
}

/* Returns the object whose symbols to read. */
static const GmsObject *open_debug(GmsProgram *program, const GmsProgramOptions *options)
{
    const GmsObject *object = program->object;

    program->debug = gms_debug_new(object, object, options);
    if (object->info.has_symbols && gms_debug_has_lines(program->debug))
        return object;
    program->debug_object = gms_debug_file_find(object, options);
    if (!program->debug_object)
        return object;
    if (!gms_debug_has_lines(program->debug)) {
        gms_debug_free(program->debug);
        program->debug = gms_debug_new(object, program->debug_object, options);
    }
    return program->debug_object->info.has_symbols ? program->debug_object : object;
}

static void fill_info(GmsProgram *program, const GmsObject *table)
{
    GmsProgramInfo *info = &program->info;

    *info = program->object->info;
    info->entry = gms_object_resolve(program->object, info->entry);
    info->has_symbols = table->info.has_symbols;
    info->has_lines = gms_debug_has_lines(program->debug);
    info->uses_mcount = program->symbols->uses_mcount;
    info->uses_mpi = program->symbols->uses_mpi;
    info->etext = program->symbols->etext;
    info->main_function = program->functions.main_function;
}

GmsProgram *gms_program_open(const char *path, const GmsProgramOptions *options, GError **error)
{
    static const GmsProgramOptions defaults;
    g_autoptr(GmsProgram) program = g_new0(GmsProgram, 1);

    if (!options)
        options = &defaults;
    program->references = 1;
    pthread_mutex_init(&program->places_lock, NULL);
    program->object = options->image ? gms_object_new(options->image, path, error)
                                     : gms_object_open(path, options->copy, error);
    if (!program->object || !check_kind(program->object, path, error))
        return NULL;

    program->debug_dirs = g_strdupv((GStrv)options->debug_dirs);
    program->debug_files = g_strdupv((GStrv)options->debug_files);
    program->copy = options->copy;
    const GmsObject *table = open_debug(program, options);
    if (!table->info.has_symbols)
        program->mini_object = gms_debug_file_unpack_mini(program->object);
    if (program->mini_object)
        table = program->mini_object;
    program->symbols = gms_symbols_read(program->object, table);
    if (program->symbols->past_limit) {
        g_autofree char *most = g_format_size_full(GMS_MAX_SYMBOL_BYTES, G_FORMAT_SIZE_IEC_UNITS);
        gms_fail(error, GMS_ERROR_LIMIT, path,
                 _("its symbols are too long; the limit for one is %s"), most);
        return NULL;
    }
    gms_functions_build(&program->functions, program->symbols, program->debug);
    g_clear_pointer(&program->symbols->list, g_array_unref);
    fill_info(program, table);

    guint32 count = program->functions.n_functions;
    program->names = g_new0(char *, count);
    program->short_names = g_new0(char *, count);
    program->places = g_new0(GmsPlace, count);
    program->has_place = g_new0(guint8, count);
    return g_steal_pointer(&program);
}

GmsProgram *gms_program_ref(GmsProgram *program)
{
    g_atomic_int_inc(&program->references);
    return program;
}

void gms_program_unref(GmsProgram *program)
{
    if (!g_atomic_int_dec_and_test(&program->references))
        return;
    for (guint32 i = 0; i < program->functions.n_functions; i++) {
        g_free(program->names[i]);
        g_free(program->short_names[i]);
    }
    g_free(program->names);
    g_free(program->short_names);
    g_free(program->places);
    g_free(program->has_place);
    gms_functions_clear(&program->functions);
    g_clear_pointer(&program->debug, gms_debug_free);
    gms_symbols_free(program->symbols);
    gms_object_free(program->debug_object);
    gms_object_free(program->mini_object);
    g_strfreev(program->debug_dirs);
    g_strfreev(program->debug_files);
    gms_object_free(program->object);
    pthread_mutex_destroy(&program->places_lock);
    g_free(program);
}

const GmsProgramInfo *gms_program_get_info(const GmsProgram *program)
{
    return &program->info;
}

gboolean gms_program_address_of_offset(const GmsProgram *program, guint64 offset, guint64 *address)
{
    return gms_object_address_of_offset(program->object, offset, address);
}

gboolean gms_program_is_debug_file(const char *path)
{
    g_autoptr(GmsObject) object = gms_object_open(path, FALSE, NULL);

    return object && gms_object_is_debug_only(object);
}

gboolean gms_program_same_build(GmsProgram *a, GmsProgram *b)
{
    const GPtrArray *a_code = a->object->code, *b_code = b->object->code;

    if (a->info.arch != b->info.arch || a_code->len != b_code->len)
        return FALSE;
    for (guint i = 0; a != b && i < a_code->len; i++) {
        const GmsSection *x = a_code->pdata[i], *y = b_code->pdata[i];
        if (x->address != y->address || x->size != y->size || !x->data != !y->data ||
            (x->data && memcmp(x->data, y->data, x->size) != 0))
            return FALSE;
    }
    return TRUE;
}

GBytes *gms_program_get_bytes(const GmsProgram *program)
{
    return program->object->bytes;
}

GStrv gms_program_list_debug_files(GmsProgram *program)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    if (program->debug_object)
        g_strv_builder_add(paths, program->debug_object->info.path);
    gms_debug_list_files(program->debug, paths);
    return g_strv_builder_end(paths);
}

GmsDebugFaults gms_program_get_debug_faults(GmsProgram *program)
{
    return gms_debug_get_faults(program->debug);
}

const GmsPiece *gms_program_get_pieces(const GmsProgram *program, guint32 *count)
{
    if (count)
        *count = program->functions.n_pieces;
    return program->functions.pieces;
}

guint32 gms_program_piece_from(const GmsProgram *program, guint64 address)
{
    return gms_functions_piece_from(&program->functions, address);
}

const GmsPiece *gms_program_piece_at(const GmsProgram *program, guint64 address)
{
    return gms_functions_piece_at(&program->functions, address);
}

guint32 gms_program_function_at(const GmsProgram *program, guint64 address)
{
    const GmsPiece *piece = gms_functions_piece_at(&program->functions, address);

    return piece ? piece->function : gms_program_no_symbol_function(program);
}

guint32 gms_program_count_functions(const GmsProgram *program)
{
    return program->functions.n_functions;
}

guint32 gms_program_no_symbol_function(const GmsProgram *program)
{
    return program->functions.n_functions - 1;
}

GmsFunctionKind gms_program_function_kind(const GmsProgram *program, guint32 function)
{
    return program->functions.kinds[function];
}

const guint32 *gms_program_function_pieces(const GmsProgram *program, guint32 function,
                                           guint32 *count)
{
    const guint32 *first = program->functions.first_member;

    *count = first[function + 1] - first[function];
    return program->functions.members + first[function];
}

GmsAnswer gms_program_function_is_optimised(GmsProgram *program, guint32 function)
{
    const GmsPiece *entry = gms_program_function_entry(program, function);

    return entry ? gms_debug_is_optimised(program->debug, entry->start) : GMS_UNKNOWN;
}

const GmsPiece *gms_program_function_entry(const GmsProgram *program, guint32 function)
{
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);

    return count > 0 ? &program->functions.pieces[members[0]] : NULL;
}
