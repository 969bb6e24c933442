/* --debuginfod, against a server of our own on the loopback interface. */
#include <gio/gio.h>

#include "cli/run.h"

/* Answers each GET with the file of that path under $TMP/served, or with 404. */
typedef struct {
    const char *folder;
    GSocketListener *listener;
    GCancellable *stop;
    GThread *thread;
    gint requests;
} Server;

static void answer(Server *server, GIOStream *connection)
{
    g_autoptr(GDataInputStream) input =
        g_data_input_stream_new(g_io_stream_get_input_stream(connection));
    g_autofree char *request = g_data_input_stream_read_line(input, NULL, NULL, NULL);
    g_auto(GStrv) words = g_strsplit(request, " ", 3);
    g_autofree char *name = g_uri_unescape_string(words[1], NULL);
    g_autofree char *path = g_build_filename(server->folder, "served", name, NULL);
    GOutputStream *output = g_io_stream_get_output_stream(connection);
    g_autofree char *contents = NULL;
    gsize size = 0;

    g_atomic_int_inc(&server->requests);
    for (gsize length = 2; length > 1;)
        g_free(g_data_input_stream_read_line(input, &length, NULL, NULL));
    gboolean found = g_file_get_contents(path, &contents, &size, NULL);
    g_output_stream_printf(output, NULL, NULL, NULL,
                           "HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
                           found ? "200 OK" : "404 Not Found", size);
    g_output_stream_write_all(output, contents, size, NULL, NULL, NULL);
}

static gpointer serve(gpointer data)
{
    Server *server = data;

    for (GSocketConnection *connection;
         (connection = g_socket_listener_accept(server->listener, NULL, server->stop, NULL));
         g_object_unref(connection))
        answer(server, G_IO_STREAM(connection));
    return NULL;
}

/* Leaves a stripped program and its profile in $TMP/run. The server has its debug file, its dwz
 * file and its sources, and they are nowhere else. */
static void publish(void)
{
    g_free(run_text(
        "cd $TMP && mkdir build run && cp $CORPUS/../programs/inlined* build && cd build && "
        "gcc -g -O2 -pg -Wl,--build-id=0xabcdef01 inlined*.c -o p && ./p; cp p twin && "
        "dwz -m shared -M /nowhere/shared p twin && "
        "id=$(readelf -n shared | sed -n 's/.*Build ID: //p') && "
        "own=../served/buildid/abcdef01 && mkdir -p ../served/buildid/$id $own/source$PWD && "
        "mv shared ../served/buildid/$id/debuginfo && mv inlined* $own/source$PWD && "
        "objcopy --only-keep-debug p $own/debuginfo && strip p && mv p gmon.out ../run && "
        "cd .. && rm -r build"));
}

static void set_up(Server *server, gconstpointer data)
{
    g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) address = NULL;

    *server = (Server){use_new_folder(), g_socket_listener_new(), g_cancellable_new(), NULL, 0};
    g_assert_true(g_socket_listener_add_address(server->listener, loopback, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
    g_autofree char *url = g_strdup_printf(
        "http://127.0.0.1:%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
    g_autofree char *cache = g_build_filename(server->folder, "cache", NULL);

    publish();
    g_setenv("DEBUGINFOD_URLS", url, TRUE);
    g_setenv("DEBUGINFOD_CACHE_PATH", cache, TRUE);
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    server->thread = g_thread_new("server", serve, server);
}

static void tear_down(Server *server, gconstpointer data)
{
    g_cancellable_cancel(server->stop);
    g_thread_join(server->thread);
    g_object_unref(server->listener);
    g_object_unref(server->stop);
    g_unsetenv("DEBUGINFOD_URLS");
}

static void test_only_when_asked(Server *server, gconstpointer data)
{
    g_autofree char *unasked = run_text("$CLI report $TMP/run 2>&1");
    assert_matches(unasked, "is stripped");
    g_assert_cmpint(g_atomic_int_get(&server->requests), ==, 0);

    const char *annotate = "$CLI annotate --function outer --context all";
    g_autofree char *asked = run_text("%s --debuginfod $TMP/run 2>&1", annotate);
    assert_matches(asked, "total \\+= middle\\(i\\) \\* middle\\(total\\);");
    assert_lacks(asked, "stripped|dwz|debuginfod|newer");

    /* An archive takes all of it along. */
    g_free(run_text("$CLI save --debuginfod -o $TMP/a.gmonscope $TMP/run && rm -r $TMP/cache"));
    int requests = g_atomic_int_get(&server->requests);
    g_autofree char *saved = run_text("%s $TMP/a.gmonscope 2>&1", annotate);
    assert_matches(saved, "total \\+= middle");
    assert_lacks(saved, "stripped|dwz");
    g_assert_cmpint(g_atomic_int_get(&server->requests), ==, requests);
}

static void check_failure(const char *prepare, const char *pattern)
{
    g_autofree char *text = run_text(
        "cd $TMP && rm -rf cache && %s $CLI report --width 999 --debuginfod run 2>&1", prepare);

    assert_matches(text, pattern);
    assert_matches(text, "is stripped");
}

static void test_failures(Server *server, gconstpointer data)
{
    check_failure("DEBUGINFOD_URLS=", "DEBUGINFOD_URLS names no");
    g_assert_cmpint(g_atomic_int_get(&server->requests), ==, 0);
    check_failure("cp $CORPUS/x86_64-debuglink/routes.debug served/buildid/abcdef01/debuginfo &&",
                  "no debug information for this build");
    check_failure("rm -r served &&", "servers lack debug files for p\\.");
}

void add_debuginfod_tests(void)
{
    g_test_add("/cli/debuginfod/only-when-asked", Server, NULL, set_up, test_only_when_asked,
               tear_down);
    g_test_add("/cli/debuginfod/failures", Server, NULL, set_up, test_failures, tear_down);
}
