#include "model/inputs.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/archive/scratch.h"
#include "model/notice.h"

#define MOST_KEPT_BYTES (128 << 20)

GmsInput *gms_input_new(char *path, char *name, gboolean named)
{
    GmsInput *input = g_new(GmsInput, 1);

    *input = (GmsInput){.path = path, .name = name, .named = named, .rank = -1};
    return input;
}

GmsInput *gms_input_copy(const GmsInput *input)
{
    GmsInput *copy = g_memdup2(input, sizeof *input);

    copy->path = g_strdup(input->path);
    copy->name = g_strdup(input->name);
    copy->kept = input->kept ? g_bytes_ref(input->kept) : NULL;
    return copy;
}

void gms_input_free(GmsInput *input)
{
    if (!input)
        return;
    g_free(input->path);
    g_free(input->name);
    g_clear_pointer(&input->kept, g_bytes_unref);
    g_free(input);
}

gboolean gms_input_is_unchanged(const GmsInput *input)
{
    struct stat status;

    return stat(input->path, &status) == 0 && (guint64)status.st_size == input->size &&
           status.st_mtim.tv_sec == input->modified.tv_sec &&
           status.st_mtim.tv_nsec == input->modified.tv_nsec;
}

void gms_input_rename_error(const GmsInput *input, GError **error)
{
    g_autofree char *path = gms_text_clean(input->path);

    if (!error || !*error || !g_str_has_prefix((*error)->message, path))
        return;
    g_autofree char *name = gms_text_clean(input->name);
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat(name, message + strlen(path), NULL);
}

GmsInputs *gms_inputs_new(void)
{
    GmsInputs *inputs = g_atomic_rc_box_new0(GmsInputs);

    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        inputs->files[kind] = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    inputs->notices = gms_notices_new();
    inputs->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    inputs->unpacked = g_ptr_array_new_with_free_func((GDestroyNotify)gms_scratch_free);
    return inputs;
}

GmsInputs *gms_inputs_new_like(const GmsInputs *other)
{
    GmsInputs *inputs = g_atomic_rc_box_new(GmsInputs);

    *inputs = *other;
    inputs->paths = g_strdupv(other->paths);
    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        inputs->files[kind] = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    inputs->notices = gms_notices_new();
    gms_notices_extend(inputs->notices, other->notices);
    inputs->refused = other->refused ? g_error_copy(other->refused) : NULL;
    g_hash_table_ref(inputs->sources);
    g_ptr_array_ref(inputs->unpacked);
    return inputs;
}

void gms_inputs_keep(GmsInputs *inputs)
{
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    guint64 size = 0;

    /* Programs are held anyway, and nothing overwrites what was unpacked. */
    for (GmsKind kind = 0; kind < GMS_N_KINDS && inputs->unpacked->len == 0; kind++)
        if (kind != GMS_KIND_PROGRAM && kind != GMS_KIND_DEBUG && kind != GMS_KIND_CORE &&
            kind != GMS_KIND_PERF_DATA)
            g_ptr_array_extend(written, inputs->files[kind], NULL, NULL);
    for (guint i = 0; i < written->len; i++)
        size += ((GmsInput *)written->pdata[i])->size;
    for (guint i = 0; size <= MOST_KEPT_BYTES && i < written->len; i++) {
        GmsInput *input = written->pdata[i];
        g_autoptr(GBytes) contents = gms_file_read(input->path, MOST_KEPT_BYTES, NULL);

        if (gms_input_is_unchanged(input))
            input->kept = g_steal_pointer(&contents);
    }
}

GmsInputs *gms_inputs_ref(GmsInputs *inputs)
{
    return g_atomic_rc_box_acquire(inputs);
}

static void clear_inputs(gpointer data)
{
    GmsInputs *inputs = data;

    g_strfreev(inputs->paths);
    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        g_ptr_array_unref(inputs->files[kind]);
    g_ptr_array_unref(inputs->notices);
    g_clear_error(&inputs->refused);
    g_hash_table_unref(inputs->sources);
    g_ptr_array_unref(inputs->unpacked);
}

void gms_inputs_unref(GmsInputs *inputs)
{
    g_atomic_rc_box_release_full(inputs, clear_inputs);
}

const GmsInput *gms_inputs_get(const GmsInputs *inputs, GmsKind kind, guint index)
{
    return index < inputs->files[kind]->len ? inputs->files[kind]->pdata[index] : NULL;
}
