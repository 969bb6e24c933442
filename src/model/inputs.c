#include "model/inputs.h"

#include "base/text.h"
#include "formats/archive/scratch.h"
#include "model/notice.h"

GmsInput *gms_input_new(char *path, char *name, gboolean named)
{
    GmsInput *input = g_new(GmsInput, 1);

    *input = (GmsInput){.path = path, .name = name, .named = named, .rank = -1};
    return input;
}

void gms_input_free(GmsInput *input)
{
    if (!input)
        return;
    g_free(input->path);
    g_free(input->name);
    g_free(input);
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
