#include "app/widgets/chooser.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "app/paths.h"
#include "app/widgets/dialogs.h"
#include "base/error.h"

static GStrv list_paths(GtkWindow *parent, const GSList *files, gboolean to_read)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (; files; files = files->next) {
        const char *path = g_file_peek_path(files->data);

        if (!path) {
            g_autofree char *uri = g_file_get_uri(files->data);
            g_autoptr(GError) error = NULL;

            gms_fail(&error, GMS_ERROR_IO, uri, "%s",
                     _("Only local files can be used. Copy it here, or mount its folder."));
            gms_dialog_show_error(parent, _("Not a Local File"), error);
            return NULL;
        }

        g_autofree char *real = to_read ? gms_path_outside_portal(path) : NULL;
        g_strv_builder_add(paths, real ? real : path);
    }
    return g_strv_builder_end(paths);
}

GStrv gms_files_to_paths(GtkWindow *parent, const GSList *files)
{
    return list_paths(parent, files, TRUE);
}

typedef struct {
    GtkNativeDialog *dialog;
    GtkWindow *parent;
    GmsChosenFunc chosen;
    gpointer data;
    GDestroyNotify free_data;
} Chooser;

static void free_chooser(Chooser *chooser)
{
    g_signal_handlers_disconnect_by_data(chooser->parent, chooser);
    gtk_native_dialog_destroy(chooser->dialog);
    g_object_unref(chooser->dialog);
    if (chooser->free_data)
        chooser->free_data(chooser->data);
    g_free(chooser);
}

static void take_choice(Chooser *chooser)
{
    g_autoptr(GListModel) model = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser->dialog));
    g_autoslist(GFile) files = NULL;
    g_auto(GStrv) paths = NULL;

    for (guint i = g_list_model_get_n_items(model); i > 0; i--)
        files = g_slist_prepend(files, g_list_model_get_item(model, i - 1));
    paths = list_paths(chooser->parent, files,
                       gtk_file_chooser_get_action(GTK_FILE_CHOOSER(chooser->dialog)) !=
                           GTK_FILE_CHOOSER_ACTION_SAVE);
    if (paths && paths[0])
        chooser->chosen(GTK_FILE_CHOOSER(chooser->dialog), (const char *const *)paths,
                        chooser->data);
}

static void on_response(Chooser *chooser, int response)
{
    if (response == GTK_RESPONSE_ACCEPT)
        take_choice(chooser);
    free_chooser(chooser);
}

static char *choose_start(const char *near, GmsChoice choice)
{
    g_autofree char *folder = near ? gms_path_folder(near) : NULL;

    if (folder && access(folder, choice == GMS_CHOOSE_TARGET ? W_OK : R_OK) == 0)
        return g_steal_pointer(&folder);
    return g_get_current_dir();
}

GtkFileChooser *gms_chooser_new(GtkWindow *parent, GmsChoice choice, const char *title,
                                const char *near, GmsChosenFunc chosen, gpointer data,
                                GDestroyNotify free_data)
{
    static const GtkFileChooserAction actions[] = {
        [GMS_CHOOSE_FILE] = GTK_FILE_CHOOSER_ACTION_OPEN,
        [GMS_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
        [GMS_CHOOSE_FOLDERS] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        [GMS_CHOOSE_TARGET] = GTK_FILE_CHOOSER_ACTION_SAVE,
    };
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(title, parent, actions[choice], NULL, NULL);
    g_autofree char *start = choose_start(near, choice);
    g_autoptr(GFile) folder = g_file_new_for_path(start);
    Chooser *chooser = g_new(Chooser, 1);

    *chooser = (Chooser){GTK_NATIVE_DIALOG(dialog), parent, chosen, data, free_data};
    gtk_native_dialog_set_modal(chooser->dialog, TRUE);
    gtk_file_chooser_set_select_multiple(
        GTK_FILE_CHOOSER(dialog), choice == GMS_CHOOSE_FILES || choice == GMS_CHOOSE_FOLDERS);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_response), chooser);
    g_signal_connect_swapped(parent, "unrealize", G_CALLBACK(free_chooser), chooser);
    return GTK_FILE_CHOOSER(dialog);
}

void gms_chooser_show(GtkFileChooser *chooser)
{
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
