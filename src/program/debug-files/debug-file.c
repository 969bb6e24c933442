#include "program/debug-files/debug-file.h"

#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/text.h"
#include "program/debug-files/downloaded.h"
#include "program/debug-files/paths.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"
#define MAX_ID_BYTES 64
#define MAX_MINI_BYTES (256 << 20)

/* What .gnu_debuglink holds. */
typedef struct {
    const char *name; /* or NULL */
    guint32 checksum;
} Link;

static Link read_link(const GmsObject *program)
{
    GmsCursor cursor =
        gms_object_cursor(program, gms_object_find_section(program, ".gnu_debuglink"));
    const char *name = gms_cursor_string(&cursor);

    gms_cursor_take(&cursor, -(strlen(name) + 1) % 4);
    guint32 checksum = gms_cursor_uint(&cursor, 4);
    return (Link){cursor.failed ? NULL : gms_path_tail(name), checksum};
}

static gboolean has_same_layout(const GmsObject *a, const GmsObject *b)
{
    if (a->code->len != b->code->len || a->info.entry != b->info.entry)
        return FALSE;
    for (guint i = 0; i < a->code->len; i++) {
        const GmsSection *x = a->code->pdata[i], *y = b->code->pdata[i];
        if (x->address != y->address || x->size != y->size)
            return FALSE;
    }
    return TRUE;
}

static gboolean belongs(const GmsObject *program, const Link *link, const GmsObject *candidate)
{
    const GmsProgramInfo *a = &program->info, *b = &candidate->info;
    gsize size;
    const guint8 *data = g_bytes_get_data(candidate->bytes, &size);

    if (a->is_pe != b->is_pe || a->arch != b->arch || g_str_equal(a->path, b->path))
        return FALSE;
    if (a->build_id && b->build_id)
        return g_str_equal(a->build_id, b->build_id);
    if (link->name)
        return crc32_z(0, data, size) == link->checksum;
    return has_same_layout(program, candidate);
}

static char *find_real_folder(const GmsObject *object)
{
    char *real = realpath(object->info.path, NULL);
    char *folder = g_path_get_dirname(real ? real : object->info.path);

    free(real);
    return folder;
}

static char *make_path_by_id(const char *root, const char *id)
{
    return g_strdup_printf("%s/.build-id/%.2s/%s.debug", root, id, id + 2);
}

static void add_download(GPtrArray *paths, const char *id)
{
    char *path = id ? gms_downloaded_recall(id) : NULL;

    if (path)
        g_ptr_array_add(paths, path);
}

/* A candidate is only mapped, since most are the wrong ones. This takes the right one. */
static GmsObject *keep(GmsObject *candidate, const GmsProgramOptions *options)
{
    g_autoptr(GmsObject) mapped = candidate;

    return options->copy ? gms_object_open(mapped->info.path, TRUE, NULL)
                         : g_steal_pointer(&mapped);
}

static void add_paths_under(GPtrArray *paths, const char *root, const GmsObject *program,
                            const Link *link, const char *folder)
{
    const char *id = program->info.build_id;

    if (id)
        g_ptr_array_add(paths, make_path_by_id(root, id));
    if (link->name) {
        g_ptr_array_add(paths, g_build_filename(root, link->name, NULL));
        g_ptr_array_add(paths, g_build_filename(root, folder, link->name, NULL));
    }
    if (id || link->name)
        g_ptr_array_add(paths,
                        g_strdup_printf("%s/%s.debug", root, gms_path_tail(program->info.path)));
}

GmsObject *gms_debug_file_find(const GmsObject *program, const GmsProgramOptions *options)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = find_real_folder(program);
    g_autofree char *hidden = g_build_filename(folder, ".debug", NULL);
    Link link = read_link(program);

    for (const char *const *file = options->debug_files; file && *file; file++)
        g_ptr_array_add(paths, g_strdup(*file));
    for (const char *const *root = options->debug_dirs; root && *root; root++)
        add_paths_under(paths, *root, program, &link, folder);
    add_paths_under(paths, folder, program, &link, "");
    add_paths_under(paths, hidden, program, &link, "");
    add_paths_under(paths, SYSTEM_DEBUG_DIR, program, &link, folder);
    add_download(paths, program->info.build_id);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GmsObject) candidate = gms_object_open(paths->pdata[i], FALSE, NULL);
        if (candidate && belongs(program, &link, candidate))
            return keep(g_steal_pointer(&candidate), options);
    }
    return NULL;
}

/* What GNU's .gnu_debugaltlink or DWARF 5's .debug_sup holds. */
typedef struct {
    const char *path;
    char id[2 * MAX_ID_BYTES + 1]; /* in hex; empty without such a section */
    gboolean is_own;               /* the file is the supplement that has this id */
} SupplementLink;

static SupplementLink read_supplement_link(const GmsObject *object)
{
    const GmsSection *standard = gms_object_find_section(object, ".debug_sup");
    GmsCursor bytes = gms_object_cursor(
        object, standard ? standard : gms_object_find_section(object, ".gnu_debugaltlink"));
    SupplementLink link = {0};

    if (standard) {
        gms_cursor_take(&bytes, 2); /* the version */
        link.is_own = gms_cursor_uint(&bytes, 1) != 0;
    }
    link.path = gms_cursor_string(&bytes);
    guint64 size = standard ? gms_cursor_uleb(&bytes) : gms_cursor_left(&bytes);
    const guint8 *id = size <= MAX_ID_BYTES ? gms_cursor_take(&bytes, size) : NULL;
    for (guint64 i = 0; id && i < size; i++)
        g_snprintf(link.id + 2 * i, 3, "%02x", id[i]);
    return link;
}

static gboolean is_supplement(const GmsObject *candidate, const char *id)
{
    SupplementLink link = read_supplement_link(candidate);

    return g_strcmp0(link.is_own ? link.id : candidate->info.build_id, id) == 0;
}

/* A folder that stands for /usr/lib/debug has the same layout. */
static void add_supplement_paths_under(GPtrArray *paths, const char *root,
                                       const SupplementLink *link)
{
    const char *usual_end = strstr(link->path, "/.dwz/");

    g_ptr_array_add(paths, make_path_by_id(root, link->id));
    g_ptr_array_add(paths, g_build_filename(root, gms_path_tail(link->path), NULL));
    if (usual_end)
        g_ptr_array_add(paths, g_build_filename(root, usual_end, NULL));
}

GmsObject *gms_debug_file_find_supplement(const GmsObject *source, const GmsProgramOptions *options,
                                          char **id)
{
    SupplementLink link = read_supplement_link(source);

    *id = link.id[0] && !link.is_own ? g_strdup(link.id) : NULL;
    if (!*id)
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = find_real_folder(source);

    for (const char *const *file = options->debug_files; file && *file; file++)
        g_ptr_array_add(paths, g_strdup(*file));
    g_ptr_array_add(paths, gms_path_resolve(folder, link.path));
    for (const char *const *root = options->debug_dirs; root && *root; root++)
        add_supplement_paths_under(paths, *root, &link);
    add_supplement_paths_under(paths, folder, &link);
    add_supplement_paths_under(paths, SYSTEM_DEBUG_DIR, &link);
    add_download(paths, link.id);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GmsObject) candidate = gms_object_open(paths->pdata[i], FALSE, NULL);
        if (candidate && is_supplement(candidate, link.id))
            return keep(g_steal_pointer(&candidate), options);
    }
    return NULL;
}

/* NULL if it is damaged or grows past the limit. */
static GBytes *unpack_xz(const GmsSection *section)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    lzma_stream stream = {.next_in = section->data, .avail_in = section->size};
    lzma_ret result = lzma_stream_decoder(&stream, MAX_MINI_BYTES, 0);
    guint8 chunk[16384];

    while (result == LZMA_OK && bytes->len <= MAX_MINI_BYTES) {
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        result = lzma_code(&stream, LZMA_FINISH);
        g_byte_array_append(bytes, chunk, sizeof chunk - stream.avail_out);
    }
    lzma_end(&stream);
    return result == LZMA_STREAM_END ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

GmsObject *gms_debug_file_unpack_mini(const GmsObject *program)
{
    const GmsSection *section = gms_object_find_section(program, ".gnu_debugdata");
    g_autoptr(GBytes) bytes = program->elf && section && section->data ? unpack_xz(section) : NULL;
    g_autoptr(GmsObject) mini = bytes ? gms_object_new(bytes, program->info.path, NULL) : NULL;

    if (!mini || !mini->elf || !mini->info.has_symbols || mini->info.arch != program->info.arch)
        return NULL;
    mini->lacks_exports = TRUE;
    return g_steal_pointer(&mini);
}
