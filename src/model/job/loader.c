#include "model/job/loader.h"

#include <glib/gi18n.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"

static void clear_file(gpointer data)
{
    GmsJobFile *file = data;

    if (file->parsed)
        file->free_parsed(file->parsed);
    g_clear_error(&file->error);
}

GArray *gms_job_files_new(void)
{
    GArray *files = g_array_new(FALSE, TRUE, sizeof(GmsJobFile));

    g_array_set_clear_func(files, clear_file);
    return files;
}

void gms_job_drop_unused(const GmsJobLoader *loader, GArray *files)
{
    GmsJobFile *all = (GmsJobFile *)(gpointer)files->data;
    guint kept = 0;

    for (guint i = 0; i < files->len; i++) {
        GmsJobFile file = all[i];

        if (!file.parsed || g_hash_table_contains(loader->job->unused, file.input))
            continue;
        all[i] = all[kept];
        all[kept++] = file;
    }
    g_array_set_size(files, kept);
}

void gms_job_reject_failed(GmsJobLoader *loader, GArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        const GmsJobFile *file = &g_array_index(files, GmsJobFile, i);
        if (file->error)
            gms_job_reject(loader, file->input, file->error);
    }
    gms_job_drop_unused(loader, files);
}

typedef struct {
    const GmsProgress *progress;
    GArray *files;
    GmsJobParser parse;
} Reading;

static void read_file(guint item, guint worker, gpointer data)
{
    const Reading *reading = data;
    GmsJobFile *file = &g_array_index(reading->files, GmsJobFile, item);

    if (gms_progress_cancelled(reading->progress, NULL))
        return;
    gms_progress_report(reading->progress, _("Reading the job’s other files"),
                        (double)item / reading->files->len);

    g_autoptr(GBytes) bytes = gms_file_read(file->input->path, GMS_MAX_TEXT_BYTES, &file->error);
    if (bytes)
        file->parsed = reading->parse(file->input->name, g_bytes_get_data(bytes, NULL),
                                      g_bytes_get_size(bytes), &file->error);
}

GArray *gms_job_read_files(GmsJobLoader *loader, GmsKind kind, GmsJobParser parse,
                           GDestroyNotify free_parsed)
{
    const GPtrArray *inputs = loader->profile->inputs->files[kind];
    Reading reading = {loader->progress, gms_job_files_new(), parse};

    for (guint i = 0; i < inputs->len; i++) {
        GmsJobFile file = {.input = inputs->pdata[i], .free_parsed = free_parsed};
        g_array_append_val(reading.files, file);
    }
    gms_parallel_for(inputs->len, read_file, &reading);
    gms_job_reject_failed(loader, reading.files);
    return reading.files;
}

const char *gms_job_intern(const char *text)
{
    g_autofree char *clean = gms_text_clean(text);

    return gms_text_intern(clean);
}
