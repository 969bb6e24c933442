#include "load/inputs/folder.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

static gboolean is_number(const char *text)
{
    return text[0] && text[strspn(text, "0123456789")] == '\0';
}

static gboolean is_word_and_number(const char *name, const char *const *words)
{
    for (; *words; words++) {
        gsize length = strlen(*words);
        if (g_ascii_strncasecmp(name, *words, length) == 0 &&
            is_number(name + length + strspn(name + length, "._- ")))
            return TRUE;
    }
    return FALSE;
}

/* Both lists are closed, since "v3" and "n64" are neither ranks nor repeats. */
static gboolean is_named_for_rank(const char *name)
{
    return is_word_and_number(name,
                              (const char *[]){"rank", "mpirank", "mpi_rank", "mpi-rank", "task",
                                               "process", "proc", "pe", "node", "pgdir", NULL});
}

gboolean gms_folder_is_named_for_run(const char *name)
{
    return is_word_and_number(name, (const char *[]){"run", "rep", "repeat", "trial", NULL});
}

static gboolean is_folder(DIR *stream, const struct dirent *entry)
{
    struct stat status;

    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(stream), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return gms_text_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

static gboolean read_entries(GmsFolder *folder, DIR *stream, const char *name, GError **error)
{
    for (guint count = 0;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            return errno == 0 || gms_fail_errno(error, name, errno);
        if (entry->d_name[0] == '.')
            continue;
        if (!gms_folder_check_count(++count, name, error))
            return FALSE;
        if (!is_folder(stream, entry))
            g_ptr_array_add(folder->files, g_strdup(entry->d_name));
        else if (is_named_for_rank(entry->d_name))
            g_ptr_array_add(folder->ranks, g_strdup(entry->d_name));
        else if (gms_folder_is_named_for_run(entry->d_name))
            g_ptr_array_add(folder->runs, g_strdup(entry->d_name));
        else if (is_number(entry->d_name))
            g_ptr_array_add(folder->numbered, g_strdup(entry->d_name));
    }
}

GmsFolder *gms_folder_list(const char *path, const char *name, GError **error)
{
    DIR *stream = opendir(path);

    if (!stream) {
        gms_fail_errno(error, name, errno);
        return NULL;
    }

    g_autoptr(GmsFolder) folder = g_new(GmsFolder, 1);
    folder->files = g_ptr_array_new_with_free_func(g_free);
    folder->ranks = g_ptr_array_new_with_free_func(g_free);
    folder->numbered = g_ptr_array_new_with_free_func(g_free);
    folder->runs = g_ptr_array_new_with_free_func(g_free);
    gboolean listed = read_entries(folder, stream, name, error);
    closedir(stream);
    if (!listed)
        return NULL;

    g_ptr_array_sort(folder->files, compare_names);
    g_ptr_array_sort(folder->ranks, compare_names);
    g_ptr_array_sort(folder->numbered, compare_names);
    g_ptr_array_sort(folder->runs, compare_names);
    /* Numbers that do not start at 0 are more likely dates or problem sizes. */
    if (folder->numbered->len > 0 && g_ascii_strtoull(folder->numbered->pdata[0], NULL, 10) != 0)
        g_ptr_array_set_size(folder->numbered, 0);
    return g_steal_pointer(&folder);
}

void gms_folder_free(GmsFolder *folder)
{
    g_ptr_array_unref(folder->files);
    g_ptr_array_unref(folder->ranks);
    g_ptr_array_unref(folder->numbered);
    g_ptr_array_unref(folder->runs);
    g_free(folder);
}

char *gms_folder_of_run(const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    const char *name = gms_path_tail(folder);

    return is_named_for_rank(name) || is_number(name) ? g_path_get_dirname(folder)
                                                      : g_steal_pointer(&folder);
}

const char *gms_name_within_run(const char *file)
{
    g_autofree char *run = gms_folder_of_run(file);
    const char *rest = g_str_has_prefix(file, run) ? file + strlen(run) : file;

    return rest[0] == '/' ? rest + strspn(rest, "/") : file + strspn(file, "/");
}

gboolean gms_folder_check_count(guint count, const char *name, GError **error)
{
    return count <= GMS_MAX_FILES ||
           gms_fail(error, GMS_ERROR_LIMIT, name, _("there are more files than the limit of %s"),
                    gms_format_count(GMS_MAX_FILES).text);
}
