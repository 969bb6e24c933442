#include "app/window/saving.h"

#include <glib/gi18n.h>

#include "app/opening/remembered.h"
#include "app/widgets/chooser.h"
#include "app/widgets/dialogs.h"
#include "base/output.h"
#include "base/text.h"
#include "graph/draw/export.h"
#include "graph/flame/page.h"
#include "load/save.h"
#include "model/notice.h"
#include "model/own/my-code.h"
#include "report/gprof.h"

typedef struct {
    GmsAnalysis *analysis;
    char *path;

    GStrv source_maps; /* these are for an archive */
    gboolean with_sources;
    GPtrArray *notices;

    GmsGraphFilter *filter; /* and these for the graph */
    GmsGraphFormat format;
    gboolean dark;

    GmsFlame *flame; /* or with these in place of the filter, for the flame graph */
    guint32 zoomed;
} Saving;

static Saving *saving_new(GmsWindow *window, const char *path)
{
    Saving *saving = g_new0(Saving, 1);

    saving->analysis = gms_analysis_ref(gms_session_get_analysis(gms_window_get_session(window)));
    saving->path = g_strdup(path);
    saving->notices = gms_notices_new();
    return saving;
}

static void saving_free(gpointer data)
{
    Saving *saving = data;

    gms_analysis_unref(saving->analysis);
    g_free(saving->path);
    g_strfreev(saving->source_maps);
    g_ptr_array_unref(saving->notices);
    g_clear_pointer(&saving->filter, gms_graph_filter_free);
    g_clear_pointer(&saving->flame, gms_flame_unref);
    g_free(saving);
}

static void on_saved(gpointer data, const GError *error, gpointer window)
{
    g_autofree char *name = gms_text_file_name(((const Saving *)data)->path);

    if (error)
        gms_dialog_show_error(window, _("Cannot Save the File"), error);
    else
        /* Translators: %s is the name of a file. */
        gms_session_tell(gms_window_get_session(window), _("Saved %s."), name);
}

static void on_archive_saved(gpointer data, const GError *error, gpointer window)
{
    const Saving *saving = data;
    const GmsScope *scope = saving->analysis->scope;

    if (error) {
        on_saved(data, error, window);
        return;
    }
    gms_recents_add_archive(scope->profile, saving->path);
    on_saved(data, error, window);
    for (guint i = 0; i < saving->notices->len; i++) {
        g_autofree char *text = gms_notice_to_text(saving->notices->pdata[i]);

        gtk_window_present(
            GTK_WINDOW(gms_dialog_new(window, _("Saved Without Some Files"), text, _("_Close"))));
    }
}

static GtkFileChooser *make_chooser(GmsWindow *window, const char *title, const char *ending,
                                    GmsChosenFunc chosen, gpointer data, GDestroyNotify free_data)
{
    const GmsProfile *profile = gms_session_get_scope(gms_window_get_session(window))->profile;
    g_autofree char *name = g_strconcat(profile->name, ending, NULL);
    g_autofree char *pattern = g_strconcat("*", strrchr(ending, '.'), NULL);
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    GtkFileChooser *chooser = gms_chooser_new(GTK_WINDOW(window), GMS_CHOOSE_TARGET, title,
                                              profile->inputs->paths[0], chosen, data, free_data);

    gtk_file_filter_set_name(filter, pattern);
    gtk_file_filter_add_pattern(filter, pattern);
    gtk_file_chooser_add_filter(chooser, filter);
    gtk_file_chooser_set_current_name(chooser, name);
    return chooser;
}

static gboolean write_archive(gpointer data, const GmsProgress *progress, GError **error)
{
    const Saving *saving = data;
    const GmsScope *scope = saving->analysis->scope;

    return gms_archive_save(scope->profile,
                            scope->baseline != scope->profile ? scope->baseline : NULL, NULL,
                            (const char *const *)saving->source_maps, saving->with_sources,
                            progress, saving->path, saving->notices, error);
}

static void save_archive_to(GtkFileChooser *chooser, const char *const *paths, gpointer window)
{
    static const GmsTaskKind kind = {write_archive, on_archive_saved, saving_free, FALSE};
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

    const GmsTally *shown = saving->analysis->tally;
    g_autoptr(GmsTally) whole = gms_tally_new(gms_profile_get_whole(shown->profile), &shown->query);
    gms_gprof_write(whole, NULL, gms_output_get_stream(output), NULL);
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

static gboolean write_graph(gpointer data, const GmsProgress *progress, GError **error)
{
    const Saving *saving = data;
    const GmsAnalysis *analysis = saving->analysis;

    if (saving->flame)
        return gms_flame_export(
            saving->flame,
            &(GmsFlamePage){saving->format, GMS_FLAME_PAGE_WIDTH, saving->zoomed, saving->dark},
            saving->path, progress->cancellable, error);
    return gms_graph_export(analysis->tally, analysis->diff, analysis->spread, saving->filter,
                            saving->dark, saving->format, saving->path, progress->cancellable,
                            error);
}

/* NULL where the call graph is what gets exported, as it always is for DOT. */
static const GmsFlameLayout *find_flame(GmsWindow *window, GmsGraphFormat format)
{
    GmsFlameView *view = gms_workspace_get_shown_flame(gms_window_get_workspace(window));

    return view && format != GMS_GRAPH_DOT ? gms_flame_view_get_layout(view) : NULL;
}

static void save_graph_to(GtkFileChooser *chooser, const char *const *paths, gpointer data)
{
    static const GmsTaskKind kind = {write_graph, on_saved, saving_free, FALSE};
    const GraphChoice *choice = data;
    GmsWindow *window = choice->window;
    Saving *saving = saving_new(window, paths[0]);

    if (!gms_graph_format_from_name(paths[0], &saving->format))
        saving->format = choice->format;
    saving->dark = gms_style_is_dark();

    const GmsFlameLayout *layout = find_flame(window, saving->format);
    if (layout) {
        saving->flame = gms_flame_ref(layout->flame);
        saving->zoomed = layout->zoomed;
    } else {
        saving->filter = gms_graph_view_make_shown_filter(
            gms_workspace_get_graph(gms_window_get_workspace(window)));
    }
    gms_tasks_run(gms_window_get_tasks(window), &kind,
                  layout ? _("Exporting the Flame Graph") : _("Exporting the Call Graph"), saving,
                  window);
}

void gms_save_graph(GmsWindow *window, const char *suffix)
{
    GraphChoice choice = {.window = window};

    if (!gms_graph_format_from_name(suffix, &choice.format))
        return;

    gboolean is_flame = find_flame(window, choice.format) != NULL;
    g_autofree char *ending = g_strconcat(is_flame ? "-flame." : ".", suffix, NULL);
    gms_chooser_show(
        make_chooser(window, is_flame ? _("Export the Flame Graph") : _("Export the Call Graph"),
                     ending, save_graph_to, g_memdup2(&choice, sizeof choice), g_free));
}
