#include "app/source/edits.h"

GHashTable *gms_list_edited_files(const GmsDiff *diff)
{
    GHashTable *files = g_hash_table_new(NULL, NULL);

    for (guint32 i = 0; !diff->same_build && i < diff->n_rows; i++) {
        const GmsDiffRow *row = &diff->rows[i];

        if (row->before == GMS_NONE || row->after == GMS_NONE)
            continue;

        GmsPlace before = gms_profile_function_place(diff->before->profile, row->before);
        GmsPlace after = gms_profile_function_place(diff->after->profile, row->after);
        if (before.file && after.file && before.line != after.line)
            g_hash_table_add(files, (gpointer)after.file);
    }
    return files;
}
