#include "app/tables/table-output.h"

#include <glib/gi18n.h>

#include "base/output.h"

typedef struct {
    GmsOrder *order;
    const GmsColumn **columns;
    char *path;
} Output;

static void free_output(gpointer data)
{
    Output *output = data;

    gms_order_free(output->order);
    g_free(output->columns);
    g_free(output->path);
    g_free(output);
}

static void start(Output output, GTaskThreadFunc work, GAsyncReadyCallback done, gpointer object)
{
    g_autoptr(GTask) task = g_task_new(NULL, NULL, done, g_object_ref(object));

    g_task_set_task_data(task, g_memdup2(&output, sizeof output), free_output);
    g_task_run_in_thread(task, work);
}

static void make_text(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Output *output = data;

    g_task_return_pointer(task, gms_order_to_text(output->order, output->columns), g_free);
}

static void on_text_made(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GdkClipboard) clipboard = data;
    g_autofree char *text = g_task_propagate_pointer(G_TASK(result), NULL);

    gdk_clipboard_set_text(clipboard, text);
}

void gms_table_output_copy(GmsOrder *order, const GmsColumn **columns, GdkClipboard *clipboard)
{
    start((Output){order, columns, NULL}, make_text, on_text_made, clipboard);
}

static void write_file(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Output *output = data;
    GError *error = NULL;
    g_autoptr(GmsOutput) file = gms_output_open(output->path, &error);

    if (file)
        gms_order_write_csv(output->order, output->columns, gms_output_get_stream(file));
    if (file && gms_output_commit(file, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_file_written(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GmsSession) session = data;
    const Output *output = g_task_get_task_data(G_TASK(result));
    g_autofree char *name = gms_text_file_name(output->path);
    g_autoptr(GError) error = NULL;
    guint count = output->order->count;

    if (g_task_propagate_boolean(G_TASK(result), &error))
        gms_session_tell(session,
                         ngettext("Exported %u row to %s", "Exported %u rows to %s", count), count,
                         name);
    else
        gms_session_tell(session, "%s", error->message);
}

void gms_table_output_export(GmsOrder *order, const GmsColumn **columns, const char *path,
                             GmsSession *session)
{
    start((Output){order, columns, g_strdup(path)}, write_file, on_file_written, session);
}

static void on_path_chosen(GtkFileChooser *chooser, int response, gpointer data)
{
    g_autoptr(GmsTable) table = data;
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;

    if (file && g_file_peek_path(file))
        gms_table_export(table, g_file_peek_path(file));
    else if (file)
        gms_session_tell(gms_view_get_session(GMS_VIEW(table)),
                         _("Choose a folder on this computer."));
    g_object_unref(chooser);
}

void gms_table_output_ask_for_path(GmsTable *table, const char *name)
{
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        _("Export Table"), GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(table))),
        GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), NULL);

    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_path_chosen), g_object_ref(table));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
