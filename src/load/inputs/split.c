#include "load/inputs/split.h"

#include "base/text.h"
#include "formats/recording/names.h"
#include "load/inputs/folder.h"
#include "load/numbering.h"
#include "model/notice.h"

static int compare_folders(gconstpointer a, gconstpointer b, gpointer data)
{
    int order = gms_text_compare_natural(a, b);

    return order ? order : strcmp(a, b);
}

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

/* From each folder with profiles to their names in it, a line each, without process ids. */
static GTree *list_folders(const GmsInputs *inputs)
{
    static const GmsKind kinds[] = {GMS_KIND_RECORDING, GMS_KIND_PERF_DATA, GMS_KIND_GMON,
                                    GMS_KIND_FOLDED};
    GTree *folders = g_tree_new_full(compare_folders, NULL, g_free, free_string);

    /* Files of a later kind only go with those of an earlier one. */
    for (gsize k = 0; k < G_N_ELEMENTS(kinds) && g_tree_nnodes(folders) == 0; k++) {
        const GmsInput *input;

        for (guint i = 0; (input = gms_inputs_get(inputs, kinds[k], i)); i++) {
            g_autofree char *folder = gms_folder_of_run(input->name);
            const char *name = gms_name_within_run(input->name);
            gsize prefix = gms_measure_rank_prefix(name);
            GString *names = g_tree_lookup(folders, folder);

            if (!names) {
                names = g_string_new(NULL);
                g_tree_insert(folders, g_steal_pointer(&folder), names);
            }
            g_string_append_c(g_string_append_len(names, name, prefix ? (gssize)prefix : -1), '\n');
        }
    }
    return folders;
}

static gboolean are_named_for_runs(GTree *folders)
{
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node))
        if (!gms_folder_is_named_for_run(gms_path_tail(g_tree_node_key(node))))
            return FALSE;
    return TRUE;
}

/* A job has one rank 0. Every rank may write a gmon.out, and process ids repeat between hosts. */
static gboolean hold_same_ranks(GTree *folders)
{
    const GString *first = g_tree_node_value(g_tree_node_first(folders));

    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node))
        if (!g_string_equal(first, g_tree_node_value(node)))
            return FALSE;
    return strstr(first->str, GMS_RECORDING_SUFFIX "\n") ||
           g_regex_match_simple("^\\D*0+\\D*\n", first->str, G_REGEX_RAW, 0);
}

/* Takes the files in a run's folder and those in no run's, or else with any_run all. */
static void take_files(GmsInputs *run, const char *folder, GTree *folders, const GmsInputs *inputs,
                       GmsKind kind, gboolean any_run)
{
    const GmsInput *input;

    for (guint i = 0; (input = gms_inputs_get(inputs, kind, i)); i++) {
        g_autofree char *own_folder = gms_folder_of_run(input->name);

        if (any_run || g_str_equal(own_folder, folder) || !g_tree_lookup(folders, own_folder))
            g_ptr_array_add(run->files[kind], gms_input_copy(input));
    }
}

static GmsInputs *make_run(const GmsInputs *inputs, const char *folder, GTree *folders)
{
    GmsInputs *run = gms_inputs_new_like(inputs);

    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++) {
        take_files(run, folder, folders, inputs, kind, FALSE);
        if (run->files[kind]->len == 0 && (kind == GMS_KIND_PROGRAM || kind == GMS_KIND_DEBUG))
            take_files(run, folder, folders, inputs, kind, TRUE);
    }
    for (guint i = run->notices->len; i-- > 0;)
        if (g_str_equal(((GmsNotice *)run->notices->pdata[i])->id, "several-folders"))
            g_ptr_array_remove_index(run->notices, i);
    return run;
}

GPtrArray *gms_inputs_split_runs(const GmsInputs *inputs, gboolean *is_named)
{
    g_autoptr(GTree) folders = list_folders(inputs);

    *is_named = are_named_for_runs(folders);
    if (g_tree_nnodes(folders) < 2 || !(*is_named || hold_same_ranks(folders)))
        return NULL;

    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)gms_inputs_unref);
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node))
        g_ptr_array_add(runs, make_run(inputs, g_tree_node_key(node), folders));
    return runs;
}
