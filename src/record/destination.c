#include "record/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/recording/names.h"
#include "formats/recording/reader.h"
#include "formats/recording/writer.h"

#define DEFAULT_FOLDER "recording"
/* A recording's first record lies within this, unless its command is very long. */
#define HEAD_SIZE (64 << 10)

struct _GmsDestination {
    char *path, *gmon_prefix;
    char *made_folder; /* NULL if it was there before */
    int file;
    const GmsTrace *trace;
    GmsRecordingWriter *writer;
};

char *gms_destination_choose_folder(const GmsLaunch *launch)
{
    char *folder = g_strdup(DEFAULT_FOLDER);

    for (guint i = 2; launch->rank < 0 && g_file_test(folder, G_FILE_TEST_EXISTS); i++) {
        g_free(folder);
        folder = g_strdup_printf(DEFAULT_FOLDER "-%u", i);
    }
    return folder;
}

static char *build_path(const char *folder, gint64 rank, const char *suffix)
{
    g_autofree char *stem = gms_recording_get_stem(rank);
    g_autofree char *name = g_strconcat(stem, suffix, NULL);

    return g_build_filename(folder, name, NULL);
}

static gboolean fail_as_taken(const char *folder, GError **error)
{
    return gms_fail(
        error, GMS_ERROR_IO, folder,
        _("this folder holds an earlier recording; remove it, or name another with -o"));
}

/* Rank 0 of this very job may have written the file a moment ago. */
static gboolean holds_other_job(const char *folder, const GmsLaunch *launch)
{
    g_autofree char *path = build_path(folder, 0, GMS_RECORDING_SUFFIX);
    g_autofree guint8 *head = g_malloc(HEAD_SIZE);
    guint64 file_size;
    gssize size = gms_file_read_head(path, head, HEAD_SIZE, &file_size);
    g_autoptr(GBytes) bytes = g_bytes_new_static(head, MAX(size, 0));
    g_autoptr(GmsTrace) trace = gms_recording_read(bytes, path, NULL);

    return trace && trace->rank == 0 &&
           (trace->rank_count != launch->rank_count || g_strcmp0(trace->job, launch->job) != 0);
}

static gboolean holds_recording(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, GMS_RECORDING_SUFFIX) ||
            gms_recording_get_gmon_pid("run" GMS_RECORDING_SUFFIX, name) >= 0)
            return TRUE;
    return FALSE;
}

gboolean gms_destination_check_folder(const char *folder, const GmsLaunch *launch, GError **error)
{
    g_autofree char *first_run = g_build_filename(folder, "run1", NULL);
    g_autofree char *single = build_path(folder, -1, GMS_RECORDING_SUFFIX);
    /* Thousands of ranks should not all list one folder on a shared file system. */
    gboolean is_taken = launch->rank < 0 ? holds_recording(folder)
                                         : g_file_test(single, G_FILE_TEST_EXISTS) ||
                                               holds_other_job(folder, launch);

    return is_taken || holds_recording(first_run) ? fail_as_taken(folder, error) : TRUE;
}

GmsDestination *gms_destination_new(const char *folder, GmsTrace *trace, GError **error)
{
    g_autoptr(GmsDestination) destination = g_new0(GmsDestination, 1);
    /* The program may change its working folder before it writes a gmon file. */
    g_autofree char *working_folder = g_get_current_dir();
    g_autofree char *absolute = g_path_is_absolute(folder)
                                    ? g_strdup(folder)
                                    : g_build_filename(working_folder, folder, NULL);

    destination->file = -1;
    destination->trace = trace;
    destination->writer = gms_recording_writer_new(trace);
    destination->path = build_path(folder, trace->rank, GMS_RECORDING_SUFFIX);
    destination->gmon_prefix = build_path(absolute, trace->rank, GMS_RECORDING_GMON_SUFFIX);
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        destination->made_folder = g_strdup(folder);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        gms_fail_errno(error, folder, errno);
        return NULL;
    }

    destination->file = open(destination->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (destination->file < 0) {
        if (errno == EEXIST)
            fail_as_taken(folder, error);
        else
            gms_fail_errno(error, destination->path, errno);
        return NULL;
    }
    if (!gms_destination_write(destination, FALSE, error)) {
        gms_destination_discard(destination);
        return NULL;
    }
    return g_steal_pointer(&destination);
}

void gms_destination_free(GmsDestination *destination)
{
    if (destination->file >= 0)
        close(destination->file);
    gms_recording_writer_free(destination->writer);
    g_free(destination->path);
    g_free(destination->gmon_prefix);
    g_free(destination->made_folder);
    g_free(destination);
}

/* A linker makes a new file, so a hard link keeps the build that ran, and takes no room. Where none
 * can be made, a later rebuild is noticed by the build id. */
static void keep_executables(const GmsDestination *destination)
{
    const GmsTrace *trace = destination->trace;
    g_autofree char *folder = g_path_get_dirname(destination->path);

    for (guint i = 0; i < trace->processes->len; i++) {
        guint32 id = g_array_index(trace->processes, GmsTraceProcess, i).executable;

        if (id == GMS_NONE)
            continue;

        const GmsTraceModule *module = &g_array_index(trace->modules, GmsTraceModule, id);
        if (!module->build_id || g_str_has_prefix(module->path, "/usr/"))
            continue;

        g_autofree char *kept = g_build_filename(folder, gms_path_tail(module->path), NULL);
        if (link(module->path, kept) != 0)
            g_debug("%s: %s", kept, g_strerror(errno));
    }
}

gboolean gms_destination_write(GmsDestination *destination, gboolean last, GError **error)
{
    g_autoptr(GBytes) piece = gms_recording_writer_take_piece(destination->writer, last);
    gsize size;
    const guint8 *data = g_bytes_get_data(piece, &size);

    for (gsize done = 0; done < size;) {
        gssize count = TEMP_FAILURE_RETRY(write(destination->file, data + done, size - done));
        if (count < 0)
            return gms_fail_errno(error, destination->path, errno);
        done += count;
    }
    if (!last)
        return TRUE;
    if (destination->trace->rank <= 0)
        keep_executables(destination);

    /* A network file system may report a full disk only now. */
    int result = close(destination->file);
    destination->file = -1;
    return result == 0 || gms_fail_errno(error, destination->path, errno);
}

void gms_destination_discard(GmsDestination *destination)
{
    unlink(destination->path);
    if (destination->made_folder)
        rmdir(destination->made_folder);
}

const char *gms_destination_get_gmon_prefix(const GmsDestination *destination)
{
    return destination->gmon_prefix;
}
