#include "app/opening/opener.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/opening/remembered.h"
#include "app/opening/watcher.h"
#include "app/paths.h"
#include "app/widgets/chooser.h"
#include "app/widgets/dialogs.h"
#include "base/error.h"
#include "base/text.h"
#include "model/repeats.h"

#define OFFER_SECONDS 10

struct _GmsOpener {
    GObject parent_instance;

    GtkWindow *window;
    GmsSession *session;
    GmsTasks *tasks;
    GmsToast *toast;

    GmsOptions *options; /* of the command; its ranks, rate and force are for its own files only */
    GmsWatcher *watcher;
    GmsProfile *previous; /* as it was before the last reload */
};

G_DEFINE_FINAL_TYPE(GmsOpener, gms_opener, G_TYPE_OBJECT)

/* A load that failed, while the user decides how to go on. */
typedef struct {
    GmsOpener *opener;
    GmsLoad *load;
} Retry;

static void start(GmsOpener *self, GmsLoad *load);

static GmsProfile *get_shown(GmsOpener *self)
{
    const GmsScope *scope = gms_session_get_scope(self->session);

    return scope ? scope->profile : NULL;
}

static Retry *retry_new(GmsOpener *opener, const GmsLoad *load)
{
    Retry *retry = g_new(Retry, 1);

    *retry = (Retry){opener, gms_load_copy(load)};
    return retry;
}

static void retry_free(gpointer data)
{
    Retry *retry = data;

    g_clear_pointer(&retry->load, gms_load_free);
    g_free(retry);
}

static void retry_with_executable(GtkFileChooser *chooser, const char *const *paths, gpointer data)
{
    Retry *retry = data;

    g_free(retry->load->executable);
    retry->load->executable = g_strdup(paths[0]);
    start(retry->opener, g_steal_pointer(&retry->load));
}

static void retry_with_profile(GtkFileChooser *chooser, const char *const *paths, gpointer data)
{
    Retry *retry = data;
    g_auto(GStrv) given = retry->load->paths;

    retry->load->paths = gms_paths_join((const char *const *)given, paths);
    start(retry->opener, g_steal_pointer(&retry->load));
}

static void on_answer(AdwMessageDialog *dialog, const char *response, Retry *retry)
{
    GmsOpener *self = retry->opener;
    GmsLoad *load = retry->load;
    GtkFileChooser *chooser = NULL;

    if (g_str_equal(response, "force")) {
        load->options->force = TRUE;
        start(self, gms_load_copy(load));
    } else if (g_str_equal(response, "executable")) {
        chooser = gms_chooser_new(self->window, GMS_CHOOSE_FILE, _("Choose the Executable"),
                                  load->executable ? load->executable : load->paths[0],
                                  retry_with_executable, retry_new(self, load), retry_free);
    } else if (g_str_equal(response, "profile")) {
        chooser =
            gms_chooser_new(self->window, GMS_CHOOSE_FILES, _("Choose the Profile"), load->paths[0],
                            retry_with_profile, retry_new(self, load), retry_free);
    }
    if (chooser)
        gms_chooser_show(chooser);
}

/* NULL if there is nothing to ask. */
static AdwMessageDialog *make_question(GmsOpener *self, const GmsLoad *load, const GError *error)
{
    AdwMessageDialog *dialog = NULL;

    if (g_error_matches(error, GMS_ERROR, GMS_ERROR_NO_EXECUTABLE)) {
        dialog = gms_dialog_new_for_error(self->window, _("Which Executable Wrote This Profile?"),
                                          error, _("_Cancel"));
        gms_dialog_suggest(dialog, "executable", _("Choose _Executable…"));
    } else if (g_error_matches(error, GMS_ERROR, GMS_ERROR_NO_PROFILE)) {
        dialog =
            gms_dialog_new_for_error(self->window, _("Where Is the Profile?"), error, _("_Cancel"));
        gms_dialog_suggest(dialog, "profile", _("Choose _Profile…"));
    } else if (g_error_matches(error, GMS_ERROR, GMS_ERROR_MISMATCH) && !load->options->force) {
        dialog = gms_dialog_new_for_error(self->window, _("Executable and Profile Do Not Match"),
                                          error, _("_Cancel"));
        adw_message_dialog_add_response(dialog, "force", _("_Open Anyway"));
        adw_message_dialog_set_response_appearance(dialog, "force", ADW_RESPONSE_DESTRUCTIVE);
        gms_dialog_suggest(dialog, "executable", _("Choose _Executable…"));
    }
    return dialog;
}

/* A build or a run may be halfway through; the next change brings another try. */
static void report_unreadable_change(GmsOpener *self, const GmsLoad *load, const GError *error)
{
    g_autofree char *text =
        g_error_matches(error, GMS_ERROR, GMS_ERROR_MISMATCH)
            /* Translators: %s is the name of a program. */
            ? g_strdup_printf(_("%s no longer matches the profile. Run it again to see a new one."),
                              load->shown->name)
            : g_strdup(_("The files changed, but cannot be read as they are now."));

    gms_toast_offer(self->toast, text, _("_Details"), "win.reload", NULL);
}

static void report_failure(GmsOpener *self, const GmsLoad *load, const GError *error)
{
    AdwMessageDialog *dialog = make_question(self, load, error);

    if (!dialog) {
        if (load->purpose == GMS_LOAD_OPEN && g_error_matches(error, GMS_ERROR, GMS_ERROR_IO))
            gms_recents_remove((const char *const *)load->paths);
        gms_dialog_show_error(self->window, _("Cannot Open the Profile"), error);
        return;
    }

    Retry *retry = retry_new(self, load);
    g_object_set_data_full(G_OBJECT(dialog), "retry", retry, retry_free);
    g_signal_connect(dialog, "response", G_CALLBACK(on_answer), retry);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void offer_siblings(GmsOpener *self, const GmsLoad *load)
{
    g_autofree char *folder = g_path_get_dirname(load->profile->ranks[0].input->path);
    g_autofree char *text =
        g_strdup_printf(ngettext("%s more profile is in this folder.",
                                 "%s more profiles are in this folder.", load->n_siblings),
                        gms_format_count(load->n_siblings).text);

    gms_toast_offer(self->toast, text, _("Open _All"), "win.open-paths",
                    g_variant_new_bytestring_array((const char *[]){folder}, 1));
    gms_toast_limit_offer(self->toast, OFFER_SECONDS);
}

static void show_opened(GmsOpener *self, const GmsLoad *load)
{
    gms_session_open(self->session, load->profile);
    if (load->baseline) {
        gms_choice_set_before(self->session, load->baseline);
        gms_executables_remember(load->baseline);
        gms_recents_add(load->baseline);
    }
    if (load->n_siblings > 0)
        offer_siblings(self, load);
}

static void tell_repeats(GmsOpener *self, const GmsLoad *load)
{
    guint32 count = gms_profile_count_runs(load->profile);
    g_autofree char *text = g_strdup_printf(
        load->repeats_baseline ? ngettext("Added a repeat. The earlier side has %u run.",
                                          "Added a repeat. The earlier side has %u runs.", count)
                               : ngettext("Added a repeat. There is %u run.",
                                          "Added a repeat. There are %u runs.", count),
        count);

    gms_toast_tell(self->toast, text);
}

static void show_added(GmsOpener *self, const GmsLoad *load)
{
    guint32 before = load->shown->n_ranks, after = load->profile->n_ranks;
    g_autofree char *text = NULL;

    if (after > before)
        text = g_strdup_printf(ngettext("Added %s rank.", "Added %s ranks.", after - before),
                               gms_format_count(after - before).text);
    gms_session_replace(self->session, load->profile);
    if (gms_profile_count_runs(load->profile) > gms_profile_count_runs(load->shown))
        tell_repeats(self, load);
    else
        gms_toast_tell(self->toast,
                       text ? text : _("The files were read; they hold no further ranks."));
}

static void show_reloaded(GmsOpener *self, const GmsLoad *load)
{
    /* Against the same samples at another rate, all would seem to have changed. */
    if (load->options->rate == load->shown->options->rate)
        self->previous = gms_profile_ref(load->shown);
    gms_session_replace(self->session, load->profile);
    /* The offer stays, since files change while the user looks at another window. */
    if (load->automatic)
        gms_toast_offer(self->toast, _("Reloaded, since the files changed."),
                        _("_Compare With Before"), "win.compare-with-previous", NULL);
    else
        gms_toast_tell(self->toast, _("Reloaded."));
}

static void show_loaded(GmsOpener *self, const GmsLoad *load)
{
    gms_toast_withdraw_offer(self->toast);
    g_clear_pointer(&self->previous, gms_profile_unref);
    switch (load->purpose) {
    case GMS_LOAD_OPEN:
        show_opened(self, load);
        break;
    case GMS_LOAD_ADD:
        show_added(self, load);
        gms_recents_remove((const char *const *)load->shown->inputs->paths);
        break;
    case GMS_LOAD_REPEAT:
        (load->repeats_baseline ? gms_choice_set_before : gms_session_replace)(self->session,
                                                                               load->profile);
        tell_repeats(self, load);
        break;
    case GMS_LOAD_COMPARE:
        gms_choice_set_after(self->session, load->profile);
        break;
    case GMS_LOAD_BASELINE:
        gms_choice_set_before(self->session, load->profile);
        break;
    case GMS_LOAD_RELOAD:
        show_reloaded(self, load);
        break;
    }
    gms_executables_remember(load->profile);
    if (load->purpose != GMS_LOAD_RELOAD && load->purpose != GMS_LOAD_REPEAT)
        gms_recents_add(load->profile);
}

static gboolean run_load(gpointer load, const GmsProgress *progress, GError **error)
{
    return gms_load_run(load, progress, error);
}

static void on_loaded(gpointer load, const GError *error, gpointer self)
{
    if (error && ((const GmsLoad *)load)->automatic)
        report_unreadable_change(self, load, error);
    else if (error)
        report_failure(self, load, error);
    else
        show_loaded(self, load);
}

static const GmsTaskKind loading = {run_load, on_loaded, (GDestroyNotify)gms_load_free, TRUE};

static void start(GmsOpener *self, GmsLoad *load)
{
    gms_tasks_run(self->tasks, &loading,
                  load->purpose == GMS_LOAD_RELOAD ? _("Reloading the Profile")
                                                   : _("Opening the Profile"),
                  load, self);
}

void gms_opener_load(GmsOpener *self, GmsLoadPurpose purpose, const char *const *paths)
{
    GmsProfile *shown = get_shown(self);
    GmsLoad *load = gms_load_new(shown ? purpose : GMS_LOAD_OPEN, paths, self->options, shown);

    g_strfreev(load->options->known_executables);
    load->options->known_executables = gms_executables_recall(paths);
    if (shown) {
        GmsProfile *baseline = gms_session_get_scope(self->session)->baseline;

        load->compared = baseline && baseline != shown ? gms_profile_ref(baseline) : NULL;
        g_clear_pointer(&load->options->ranks, g_free);
        load->options->force = FALSE;
        /* Runs that are put together or side by side come from one machine's clock. */
        load->options->rate = purpose == GMS_LOAD_OPEN ? 0 : shown->options->rate;
    }
    start(self, load);
}

typedef struct {
    GmsOpener *opener;
    GmsLoadPurpose purpose;
} Choosing;

static void load_chosen(GtkFileChooser *chooser, const char *const *paths, gpointer data)
{
    const Choosing *choosing = data;

    gms_opener_load(choosing->opener, choosing->purpose, paths);
}

void gms_opener_choose(GmsOpener *self, GmsLoadPurpose purpose, gboolean folders)
{
    static const char *const titles[] = {
        [GMS_LOAD_OPEN] = N_("Open a Profile"),
        [GMS_LOAD_ADD] = N_("Add to This Run"),
        [GMS_LOAD_REPEAT] = N_("Add a Run as a Repeat"),
        [GMS_LOAD_COMPARE] = N_("Compare With a Later Run"),
        [GMS_LOAD_BASELINE] = N_("Compare With an Earlier Run"),
    };
    const GmsProfile *shown = get_shown(self);
    Choosing choosing = {self, purpose};

    gms_chooser_show(gms_chooser_new(self->window, folders ? GMS_CHOOSE_FOLDERS : GMS_CHOOSE_FILES,
                                     _(titles[purpose]), shown ? shown->inputs->paths[0] : NULL,
                                     load_chosen, g_memdup2(&choosing, sizeof choosing), g_free));
}

static GmsLoad *make_reload(GmsProfile *shown)
{
    GmsLoad *load = gms_load_new(GMS_LOAD_RELOAD, (const char *const *)shown->inputs->paths,
                                 shown->options, shown);

    /* The session keeps the ranks that are chosen now. */
    g_clear_pointer(&load->options->ranks, g_free);
    return load;
}

void gms_opener_reload(GmsOpener *self, double rate)
{
    GmsLoad *load = make_reload(get_shown(self));

    load->options->rate = rate;
    start(self, load);
}

void gms_opener_download(GmsOpener *self)
{
    GmsLoad *load = make_reload(get_shown(self));

    load->options->debuginfod = TRUE;
    start(self, load);
}

GmsProfile *gms_opener_get_previous(GmsOpener *self)
{
    return self->previous;
}

static void on_files_changed(GmsOpener *self)
{
    const GmsLoad *under_way = gms_tasks_find(self->tasks, &loading);
    GmsLoad *load;

    if ((under_way && !under_way->automatic) || gms_session_is_busy(self->session)) {
        gms_watcher_postpone(self->watcher);
        return;
    }
    load = make_reload(get_shown(self));
    load->automatic = TRUE;
    start(self, load);
}

static void update_watcher(GmsOpener *self)
{
    gboolean wanted = g_settings_get_boolean(gms_settings_get(), "auto-reload");

    gms_watcher_follow(self->watcher, wanted ? get_shown(self) : NULL);
}

GmsOpener *gms_opener_new(GtkWindow *window, GmsSession *session, GmsTasks *tasks, GmsToast *toast,
                          const GmsOptions *options)
{
    GmsOpener *self = g_object_new(GMS_TYPE_OPENER, NULL);

    self->window = window;
    self->session = session;
    self->tasks = tasks;
    self->toast = toast;
    self->options = gms_options_copy(options);
    g_signal_connect_object(session, "notify::analysis", G_CALLBACK(update_watcher), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(gms_settings_get(), "changed::auto-reload", G_CALLBACK(update_watcher),
                            self, G_CONNECT_SWAPPED);
    return self;
}

static void gms_opener_finalize(GObject *object)
{
    GmsOpener *self = GMS_OPENER(object);

    g_object_unref(self->watcher);
    gms_options_free(self->options);
    g_clear_pointer(&self->previous, gms_profile_unref);
    G_OBJECT_CLASS(gms_opener_parent_class)->finalize(object);
}

static void gms_opener_class_init(GmsOpenerClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_opener_finalize;
}

static void gms_opener_init(GmsOpener *self)
{
    self->watcher = gms_watcher_new();
    g_signal_connect_swapped(self->watcher, "changed", G_CALLBACK(on_files_changed), self);
}
