#include <glib/gi18n.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "program/debug-file.h"
#include "program/names.h"
#include "program/program-private.h"

static gboolean check_kind(const GmsObject *object, const char *path, GError **error)
{
    if (gms_object_is_debug_only(object))
        return gms_fail(error, GMS_ERROR_INVALID, path,
                        _("this holds only debug information; give the executable as well"));
    if (!object->is_linked)
        return gms_fail(error, GMS_ERROR_INVALID, path,
                        _("this is an object file; give the linked executable"));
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
    info->uses_threads = program->symbols->uses_threads;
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
    program->object = gms_object_open(path, options->copy, error);
    if (!program->object || !check_kind(program->object, path, error))
        return NULL;

    const GmsObject *table = open_debug(program, options);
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
    gms_object_free(program->object);
    pthread_mutex_destroy(&program->places_lock);
    g_free(program);
}

const GmsProgramInfo *gms_program_get_info(const GmsProgram *program)
{
    return &program->info;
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

/* NULL for the function without a symbol. */
static const GmsPiece *get_entry(const GmsProgram *program, guint32 function)
{
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);

    return count > 0 ? &program->functions.pieces[members[0]] : NULL;
}

static char *name_code(GmsProgram *program, guint32 function)
{
    const GmsPiece *entry = get_entry(program, function);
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
        return name_stub(get_entry(program, function)->symbol, shorten);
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

void gms_program_prepare_places(GmsProgram *program, const guint32 *functions, guint32 count,
                                const GmsProgress *progress)
{
    g_autofree guint32 *missing = g_new(guint32, count);
    g_autofree guint64 *entries = g_new(guint64, count);
    guint32 n_missing = 0;

    pthread_mutex_lock(&program->places_lock);
    for (guint32 i = 0; i < count; i++) {
        const GmsPiece *entry = get_entry(program, functions[i]);
        if (entry && !program->has_place[functions[i]]) {
            missing[n_missing] = functions[i];
            entries[n_missing++] = entry->start;
        }
    }
    pthread_mutex_unlock(&program->places_lock);

    g_autofree GmsPlace *places = g_new0(GmsPlace, n_missing);
    if (n_missing == 0 ||
        !gms_debug_find_openings(program->debug, entries, n_missing, places, progress))
        return;
    pthread_mutex_lock(&program->places_lock);
    for (guint32 i = 0; i < n_missing; i++) {
        program->places[missing[i]] = places[i];
        program->has_place[missing[i]] = TRUE;
    }
    pthread_mutex_unlock(&program->places_lock);
}

static gboolean get_known_place(GmsProgram *program, guint32 function, GmsPlace *place)
{
    pthread_mutex_lock(&program->places_lock);
    gboolean known = program->has_place[function];
    *place = program->places[function];
    pthread_mutex_unlock(&program->places_lock);
    return known;
}

GmsPlace gms_program_function_place(GmsProgram *program, guint32 function)
{
    GmsPlace place;

    if (!get_known_place(program, function, &place)) {
        gms_program_prepare_places(program, &function, 1, NULL);
        get_known_place(program, function, &place);
    }
    return place;
}

GmsFrames *gms_program_locate(GmsProgram *program, const guint64 *addresses, guint32 count,
                              const GmsProgress *progress)
{
    return gms_debug_locate(program->debug, addresses, count, progress);
}

void gms_frames_free(GmsFrames *frames)
{
    if (!frames)
        return;
    g_free(frames->first);
    g_free(frames->frames);
    g_free(frames);
}

GmsAnswer gms_program_function_is_optimised(GmsProgram *program, guint32 function)
{
    const GmsPiece *entry = get_entry(program, function);

    return entry ? gms_debug_is_optimised(program->debug, entry->start) : GMS_UNKNOWN;
}
