#include "program/debug-file.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/text.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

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

static void add_paths_under(GPtrArray *paths, const char *root, const GmsObject *program,
                            const Link *link, const char *folder)
{
    const char *id = program->info.build_id;

    if (id)
        g_ptr_array_add(paths, g_strdup_printf("%s/.build-id/%.2s/%s.debug", root, id, id + 2));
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
    char *real = realpath(program->info.path, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : program->info.path);
    g_autofree char *hidden = g_build_filename(folder, ".debug", NULL);
    Link link = read_link(program);

    free(real);
    for (const char *const *file = options->debug_files; file && *file; file++)
        g_ptr_array_add(paths, g_strdup(*file));
    for (const char *const *root = options->debug_dirs; root && *root; root++)
        add_paths_under(paths, *root, program, &link, folder);
    add_paths_under(paths, folder, program, &link, "");
    add_paths_under(paths, hidden, program, &link, "");
    add_paths_under(paths, SYSTEM_DEBUG_DIR, program, &link, folder);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GmsObject) candidate = gms_object_open(paths->pdata[i], FALSE, NULL);
        if (candidate && belongs(program, &link, candidate))
            return options->copy ? gms_object_open(paths->pdata[i], TRUE, NULL)
                                 : g_steal_pointer(&candidate);
    }
    return NULL;
}
