#include "app/window/questions.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/widgets/dialogs.h"
#include "base/text.h"

static const char *get_answer(AdwMessageDialog *dialog)
{
    return gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)));
}

/* Empty text gives 0, for the files' own rate. */
static gboolean parse_rate(const char *text, double *rate)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    char *end;

    *rate = g_strtod(trimmed, &end);
    return !*trimmed || (!*end && isfinite(*rate) && *rate > 0);
}

static void check_rate(AdwMessageDialog *dialog)
{
    double rate;

    adw_message_dialog_set_response_enabled(dialog, "apply", parse_rate(get_answer(dialog), &rate));
}

static void apply_rate(AdwMessageDialog *dialog, const char *response, GmsWindow *window)
{
    double rate;

    if (parse_rate(get_answer(dialog), &rate))
        gms_opener_reload(gms_window_get_opener(window), rate);
}

void gms_ask_rate(GmsWindow *window)
{
    const GmsProfile *profile = gms_session_get_scope(gms_window_get_session(window))->profile;
    double rate = profile->options->rate;
    AdwMessageDialog *dialog = gms_dialog_new(
        GTK_WINDOW(window), _("Sampling Rate"),
        _("Seconds are samples divided by this rate. If the profile records a wrong one, give the "
          "true number of samples per second. Leave it empty to use the profile’s own."),
        _("_Cancel"));
    g_autofree char *own = NULL;
    GtkEditable *entry;

    if (rate == 0 && profile->n_ranks > 0 && profile->rate > 0)
        /* Translators: %s is a number of samples per second. */
        own = g_strdup_printf(_("%s, as recorded"), gms_format_count(profile->rate).text);
    entry = gms_dialog_add_entry(dialog, rate > 0 ? gms_format_plain(rate, 6).text : "", own);
    gms_dialog_suggest(dialog, "apply", _("_Apply"));
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(check_rate), dialog);
    g_signal_connect(dialog, "response::apply", G_CALLBACK(apply_rate), window);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void apply_editor(AdwMessageDialog *dialog)
{
    g_settings_set_string(gms_settings_get(), "editor-command", get_answer(dialog));
}

void gms_ask_editor(GmsWindow *window)
{
    g_autofree char *command = g_settings_get_string(gms_settings_get(), "editor-command");
    AdwMessageDialog *dialog =
        gms_dialog_new(GTK_WINDOW(window), _("Editor Command"),
                       /* xgettext:no-c-format */
                       _("The command that opens a line of source. %f stands for the file and %l "
                         "for the line. Leave it empty to use the default application."),
                       _("_Cancel"));

    gms_dialog_add_entry(dialog, command, "code --goto %f:%l");
    gms_dialog_suggest(dialog, "apply", _("_Apply"));
    g_signal_connect(dialog, "response::apply", G_CALLBACK(apply_editor), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void choose_baseline(AdwMessageDialog *dialog, const char *response, GmsWindow *window)
{
    if (!g_str_equal(response, "close"))
        gms_opener_choose(gms_window_get_opener(window), GMS_LOAD_BASELINE,
                          g_str_equal(response, "folder"));
}

void gms_ask_baseline(GmsWindow *window)
{
    AdwMessageDialog *dialog = gms_dialog_new(
        GTK_WINDOW(window), _("Compare With an Earlier Run"),
        _("The run that you choose counts as “before”, and the one shown as “after”. It may be of "
          "another build."),
        _("_Cancel"));

    adw_message_dialog_add_response(dialog, "files", _("_Files…"));
    gms_dialog_suggest(dialog, "folder", _("F_older…"));
    g_signal_connect(dialog, "response", G_CALLBACK(choose_baseline), window);
    gtk_window_present(GTK_WINDOW(dialog));
}
