/* libdebuginfod brings libcurl and some thirty other libraries, which would slow every start. So it
 * is loaded when first needed, and nothing else needs it to be installed. */

#include "program/debug-files/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "program/debug-files/downloaded.h"

#define LIBRARY_NAME "libdebuginfod.so.1"

typedef struct Client Client;

static struct {
    Client *(*begin)(void);
    void (*end)(Client *client);
    void (*set_user_data)(Client *client, void *data);
    void *(*get_user_data)(Client *client);
    void (*set_progressfn)(Client *client, int (*report)(Client *client, long done, long total));
    /* These return an open descriptor, or an errno below zero. A size of 0 means an id in hex. */
    int (*find_debuginfo)(Client *client, const char *id, int size, char **path);
    int (*find_source)(Client *client, const char *id, int size, const char *source, char **path);
    gboolean is_loaded;
} library;

static void load_library(void)
{
    void *handle = dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL);

#define LOAD(name) (*(void **)&library.name = dlsym(handle, "debuginfod_" #name))
    library.is_loaded = handle && LOAD(begin) && LOAD(end) && LOAD(set_user_data) &&
                        LOAD(get_user_data) && LOAD(set_progressfn) && LOAD(find_debuginfo) &&
                        LOAD(find_source);
#undef LOAD
}

/* Called at least once a second. Anything but 0 ends the download. */
static int report_progress(Client *client, long done, long total)
{
    const GmsProgress *progress = library.get_user_data(client);

    gms_progress_report(progress, _("Downloading from debuginfod"),
                        total > 0 ? MIN((double)done / (double)total, 1) : 0);
    return gms_progress_cancelled(progress, NULL);
}

/* Returns 0 or an errno. */
static int ask(const char *build_id, const char *source, const GmsProgress *progress, char **path)
{
    Client *client = library.begin();

    /* elfutils can be built with a stub of the library, which never gives a client. */
    if (!client)
        return ENOSYS;
    library.set_user_data(client, (void *)progress);
    library.set_progressfn(client, report_progress);
    int result = source ? library.find_source(client, build_id, 0, source, path)
                        : library.find_debuginfo(client, build_id, 0, path);
    library.end(client);
    if (result >= 0)
        close(result);
    return MAX(-result, 0);
}

gboolean gms_debuginfod_has_servers(void)
{
    const char *servers = g_getenv("DEBUGINFOD_URLS");

    return servers && servers[strspn(servers, " ")];
}

char *gms_debuginfod_download(const char *build_id, const char *source, const GmsProgress *progress,
                              GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    g_autofree char *path = NULL;

    if (gms_progress_cancelled(progress, error))
        return NULL;
    if (!gms_debuginfod_has_servers()) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                            _("DEBUGINFOD_URLS names no debuginfod server"));
        return NULL;
    }
    pthread_once(&once, load_library);
    if (!library.is_loaded) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("Downloading needs %s from elfutils, which is not installed"), LIBRARY_NAME);
        return NULL;
    }

    /* Servers know a source file only by its absolute path. */
    int number = source && source[0] != '/' ? ENOENT : ask(build_id, source, progress, &path);
    if (number == 0) {
        if (!source)
            gms_downloaded_remember(build_id, path);
        return g_steal_pointer(&path);
    }
    if (gms_progress_cancelled(progress, error))
        return NULL;
    if (number == ENOENT)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("The debuginfod servers do not have the file"));
    else if (number == ENOSYS)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("This system's %s was built without support for downloads"), LIBRARY_NAME);
    else
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    _("The download from debuginfod failed: %s"), g_strerror(number));
    return NULL;
}
