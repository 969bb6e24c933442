#include "app/source/editor.h"

#include <glib/gi18n.h>

#include "app/settings.h"
#include "base/error.h"
#include "base/text.h"
#include "model/code/sources.h"

static char *expand_word(const char *word, const char *path, guint32 line, gboolean *has_path)
{
    GString *text = g_string_new(NULL);

    for (; *word; word++) {
        if (*word != '%' || !word[1] || !strchr("fl%", word[1])) {
            g_string_append_c(text, *word);
        } else if (*++word == 'f') {
            g_string_append(text, path);
            *has_path = TRUE;
        } else if (*word == 'l') {
            g_string_append_printf(text, "%u", MAX(line, 1));
        } else {
            g_string_append_c(text, '%');
        }
    }
    return g_string_free(text, FALSE);
}

GStrv gms_editor_expand(const char *command, const char *path, guint32 line, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    /* An absolute path cannot be taken for an option. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_auto(GStrv) words = NULL;
    gboolean has_path = FALSE;

    if (!g_shell_parse_argv(command, NULL, &words, error))
        return NULL;
    for (char **word = words; *word; word++) {
        g_autofree char *argument = expand_word(*word, absolute, line, &has_path);

        if (word == words && has_path) {
            g_set_error_literal(error, GMS_ERROR, GMS_ERROR_USAGE,
                                _("The editor command must start with the name of a program."));
            return NULL;
        }
        g_strv_builder_add(arguments, argument);
    }
    if (!has_path)
        g_strv_builder_add(arguments, absolute);
    return g_strv_builder_end(arguments);
}

typedef struct {
    GmsProfile *profile;
    GmsPlace place;
    GStrv maps;
    char *command;
} Opening;

static void free_opening(gpointer data)
{
    Opening *opening = data;

    gms_profile_unref(opening->profile);
    g_strfreev(opening->maps);
    g_free(opening->command);
    g_free(opening);
}

/* Never the application for the file's own type, which for a script may be its interpreter. */
static gboolean open_as_text(const char *path, GError **error)
{
    g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", FALSE);
    g_autoptr(GFile) file = g_file_new_for_path(path);

    if (editor)
        return g_app_info_launch(editor, &(GList){.data = file}, NULL, error);
    g_set_error_literal(error, GMS_ERROR, GMS_ERROR_UNSUPPORTED,
                        _("No application is set to open text files."));
    return FALSE;
}

static gboolean open_with_command(const Opening *opening, const char *path, GError **error)
{
    g_auto(GStrv) arguments = gms_editor_expand(opening->command, path, opening->place.line, error);

    return arguments &&
           g_spawn_async(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}

static void run_opening(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Opening *opening = data;
    GError *error = NULL;
    g_autofree char *path =
        gms_source_find(opening->profile, (const char *const *)opening->maps, opening->place.file);

    if (!path)
        gms_fail(&error, GMS_ERROR_IO, opening->place.file, _("the source file was not found"));
    else if (*opening->command)
        open_with_command(opening, path, &error);
    else
        open_as_text(path, &error);

    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

static void on_opened(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GmsSession) session = data;
    g_autoptr(GError) error = NULL;

    if (g_task_propagate_boolean(G_TASK(result), &error))
        return;
    gms_session_tell(session, "%s", error->message);
    /* The file was there, so the editor is at fault. */
    if (!g_error_matches(error, GMS_ERROR, GMS_ERROR_IO))
        gms_session_request(session, GMS_REQUEST_CHOOSE_EDITOR);
}

void gms_editor_open(GmsSession *session, GmsProfile *profile, GmsPlace place)
{
    if (!place.file) {
        gms_session_tell(session, _("The selection has no source line."));
        return;
    }

    Opening opening = {gms_profile_ref(profile), place,
                       g_settings_get_strv(gms_settings_get(), "source-maps"),
                       g_strstrip(g_settings_get_string(gms_settings_get(), "editor-command"))};
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_opened, g_object_ref(session));
    g_task_set_task_data(task, g_memdup2(&opening, sizeof opening), free_opening);
    g_task_run_in_thread(task, run_opening);
}
