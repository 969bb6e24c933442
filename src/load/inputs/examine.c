#include "load/inputs/examine.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/read-files.h"
#include "program/program.h"

typedef struct {
    GArray *examined;
    guint8 *heads; /* GMS_KIND_HEAD_BYTES for each worker */
    const GmsProgress *progress;
} Work;

static gboolean is_sure(GmsKind kind)
{
    return kind == GMS_KIND_GMON || kind == GMS_KIND_LIBRARY_GMON || kind == GMS_KIND_PROGRAM;
}

static gboolean recognise(GmsExamined *file, int descriptor, guint8 *head)
{
    const GmsInput *input = file->input;
    gssize size = gms_file_read_at(descriptor, head, GMS_KIND_GLANCE_BYTES, 0);

    file->kind = gms_kind_of(head, MAX(size, 0), input->size);
    if (size == GMS_KIND_GLANCE_BYTES && !is_sure(file->kind)) {
        size = gms_file_read_at(descriptor, head, GMS_KIND_HEAD_BYTES, 0);
        file->kind = gms_kind_of(head, MAX(size, 0), input->size);
    }
    if (size < 0)
        return gms_fail_errno(&file->problem, input->name, errno);

    if ((file->kind == GMS_KIND_PROGRAM || gms_kind_is_object(head, size)) &&
        gms_program_is_debug_file(input->path))
        file->kind = GMS_KIND_DEBUG;
    if (file->kind == GMS_KIND_UNKNOWN)
        return gms_fail(&file->problem, GMS_ERROR_INVALID, input->name, "%s",
                        gms_kind_explain_unknown(head, size));
    return gms_file_check_size(input->size, gms_kind_get_limit(file->kind), input->name,
                               &file->problem);
}

static void examine_file(GmsExamined *file, guint8 *head)
{
    GmsInput *input = file->input;
    struct stat status;

    if (!input->path) {
        gms_fail(&file->problem, GMS_ERROR_INVALID, input->name,
                 _("links in an archive are not followed"));
        return;
    }
    int descriptor = gms_file_peek(input->path, &status, &file->problem);
    if (descriptor < 0) {
        gms_input_rename_error(input, &file->problem);
        return;
    }
    input->size = status.st_size;
    input->modified = status.st_mtim;
    recognise(file, descriptor, head);
    /* An earlier report in the folder is passed over, and an archive is read only if it is used. */
    if (input->named || (file->kind != GMS_KIND_UNKNOWN && file->kind != GMS_KIND_ARCHIVE))
        gms_read_files_add(input->path, &status);
    close(descriptor);
}

static void examine_item(guint item, guint worker, gpointer data)
{
    const Work *work = data;

    if (gms_progress_cancelled(work->progress, NULL))
        return;
    if (item % 256 == 255)
        gms_progress_report(work->progress, _("Looking at the files"),
                            (double)item / work->examined->len);
    examine_file(&g_array_index(work->examined, GmsExamined, item),
                 work->heads + (gsize)worker * GMS_KIND_HEAD_BYTES);
}

static void clear_examined(gpointer data)
{
    GmsExamined *file = data;

    g_clear_pointer(&file->input, gms_input_free);
    g_clear_error(&file->problem);
}

GArray *gms_examine(GPtrArray *found, const GmsProgress *progress)
{
    gsize count;
    g_autofree GmsInput **inputs = (GmsInput **)g_ptr_array_steal(found, &count);
    g_autofree guint8 *heads = g_malloc_n(gms_parallel_workers(), GMS_KIND_HEAD_BYTES);
    Work work = {g_array_sized_new(FALSE, TRUE, sizeof(GmsExamined), count), heads, progress};

    g_array_set_clear_func(work.examined, clear_examined);
    g_array_set_size(work.examined, count);
    for (gsize i = 0; i < count; i++)
        g_array_index(work.examined, GmsExamined, i).input = inputs[i];
    gms_parallel_for(count, examine_item, &work);
    return work.examined;
}
