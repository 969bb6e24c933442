#include "app/window/saving.h"

#include <glib/gi18n.h>

#include "app/chooser.h"
#include "app/dialogs.h"
#include "base/output.h"
#include "base/text.h"
#include "model/archive/save.h"
#include "report/gprof.h"

typedef struct {
    GmsTally *tally;
    char *path;
    GStrv source_maps;
    gboolean with_sources;
} Saving;

static Saving *saving_new(GmsWindow *window, const char *path)
{
    Saving *saving = g_new0(Saving, 1);

    saving->tally = gms_tally_ref(gms_session_get_analysis(gms_window_get_session(window))->tally);
    saving->path = g_strdup(path);
    return saving;
}

static void saving_free(gpointer data)
{
    Saving *saving = data;

    gms_tally_unref(saving->tally);
    g_free(saving->path);
    g_strfreev(saving->source_maps);
    g_free(saving);
}

static void report_outcome(GmsWindow *window, const char *path, const GError *error)
{
    g_autofree char *name = gms_text_file_name(path);

    if (error)
        gms_dialog_show_error(GTK_WINDOW(window), _("Cannot Save the File"), error);
    else
        gms_session_tell(gms_window_get_session(window), _("Saved %s."), name);
}

static void on_saved(gpointer data, const GError *error, gpointer window)
{
    report_outcome(window, ((const Saving *)data)->path, error);
}

static GtkFileChooser *make_chooser(GmsWindow *window, const char *title, const char *ending,
                                    GmsChosenFunc chosen, gpointer data, GDestroyNotify free_data)
{
    const GmsProfile *profile = gms_session_get_scope(gms_window_get_session(window))->profile;
    g_autofree char *name = g_strconcat(profile->name, ending, NULL);
    GtkFileChooser *chooser = gms_chooser_new(GTK_WINDOW(window), GMS_CHOOSE_TARGET, title, NULL,
                                              chosen, data, free_data);

    gtk_file_chooser_set_current_name(chooser, name);
    return chooser;
}

static gboolean write_archive(gpointer data, const GmsProgress *progress, GError **error)
{
    const Saving *saving = data;

    return gms_archive_save(saving->tally->profile, NULL, (const char *const *)saving->source_maps,
                            saving->with_sources, progress, saving->path, error);
}

static void save_archive_to(GtkFileChooser *chooser, const char *const *paths, gpointer window)
{
    static const GmsTaskKind kind = {write_archive, on_saved, saving_free, FALSE};
    Saving *saving = saving_new(window, paths[0]);

    saving->with_sources = g_strcmp0(gtk_file_chooser_get_choice(chooser, "sources"), "false") != 0;
    saving->source_maps = g_settings_get_strv(gms_settings_get(), "source-maps");
    gms_tasks_run(gms_window_get_tasks(window), &kind, _("Saving the Profile"), saving, window);
}

void gms_save_archive(GmsWindow *window)
{
    GtkFileChooser *chooser = make_chooser(window, _("Save the Profile"), GMS_ARCHIVE_SUFFIX,
                                           save_archive_to, window, NULL);

    gtk_file_chooser_add_choice(chooser, "sources", _("Include source files"), NULL, NULL);
    gtk_file_chooser_set_choice(chooser, "sources", "true");
    gms_chooser_show(chooser);
}

static gboolean write_report(gpointer data, const GmsProgress *progress, GError **error)
{
    const Saving *saving = data;
    g_autoptr(GmsOutput) output = gms_output_open(saving->path, error);

    if (!output)
        return FALSE;
    gms_gprof_write(saving->tally, NULL, gms_output_get_stream(output));
    return !gms_progress_cancelled(progress, error) && gms_output_commit(output, error);
}

static void save_report_to(GtkFileChooser *chooser, const char *const *paths, gpointer window)
{
    static const GmsTaskKind kind = {write_report, on_saved, saving_free, FALSE};

    gms_tasks_run(gms_window_get_tasks(window), &kind, _("Saving the Report"),
                  saving_new(window, paths[0]), window);
}

void gms_save_report(GmsWindow *window)
{
    gms_chooser_show(make_chooser(window, _("Save the gprof Report"), "-gprof.txt", save_report_to,
                                  window, NULL));
}

typedef struct {
    GmsWindow *window;
    GmsGraphFormat format;
} GraphChoice;

static void on_graph_exported(GObject *graph, GAsyncResult *result, gpointer data)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(graph));
    g_autofree char *path = data;
    g_autoptr(GError) error = NULL;

    gms_graph_view_export_finish(GMS_GRAPH_VIEW(graph), result, &error);
    if (window)
        report_outcome(GMS_WINDOW(window), path, error);
    if (g_application_get_default())
        g_application_release(g_application_get_default());
}

static void save_graph_to(GtkFileChooser *chooser, const char *const *paths, gpointer data)
{
    const GraphChoice *choice = data;
    GmsGraphFormat format;

    if (!gms_graph_format_from_name(paths[0], &format))
        format = choice->format;
    if (g_application_get_default())
        g_application_hold(g_application_get_default());
    gms_graph_view_export_async(gms_workspace_get_graph(gms_window_get_workspace(choice->window)),
                                format, paths[0], NULL, on_graph_exported, g_strdup(paths[0]));
}

void gms_save_graph(GmsWindow *window, const char *suffix)
{
    g_autofree char *ending = g_strconcat(".", suffix, NULL);
    GraphChoice choice = {.window = window};

    if (gms_graph_format_from_name(suffix, &choice.format))
        gms_chooser_show(make_chooser(window, _("Export the Call Graph"), ending, save_graph_to,
                                      g_memdup2(&choice, sizeof choice), g_free));
}
