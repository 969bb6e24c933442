#include "app/record/command.h"

#include "app/settings.h"

#define RECORDING_PREFIX "recording-"

GmsRecordCommand gms_command_copy(const GmsRecordCommand *command)
{
    return (GmsRecordCommand){g_strdup(command->line), g_strdup(command->launcher),
                              g_strdup(command->folder)};
}

void gms_command_clear(GmsRecordCommand *command)
{
    g_clear_pointer(&command->line, g_free);
    g_clear_pointer(&command->launcher, g_free);
    g_clear_pointer(&command->folder, g_free);
}

GmsRecordCommand gms_command_recall(void)
{
    g_autofree char *uri = NULL;
    GmsRecordCommand command = {0};

    g_settings_get(gms_settings_get(), "record-command", "(sss)", &command.line, &command.launcher,
                   &uri);
    command.folder = g_filename_from_uri(uri, NULL, NULL);
    if (!command.folder)
        command.folder = g_get_current_dir();
    return command;
}

void gms_command_remember(const GmsRecordCommand *command)
{
    g_autofree char *uri = g_filename_to_uri(command->folder, NULL, NULL);

    g_settings_set(gms_settings_get(), "record-command", "(sss)", command->line, command->launcher,
                   uri);
}

char *gms_command_name_recording(const GmsRecordCommand *command)
{
    g_autoptr(GDir) listing = g_dir_open(command->folder, 0, NULL);
    guint64 highest = 0, number;

    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_prefix(name, RECORDING_PREFIX) &&
            g_ascii_string_to_unsigned(name + strlen(RECORDING_PREFIX), 10, 0, G_MAXUINT32, &number,
                                       NULL))
            highest = MAX(highest, number);
    return g_strdup_printf(RECORDING_PREFIX "%" G_GUINT64_FORMAT, highest + 1);
}

char *gms_command_quote(const char *word)
{
    gboolean plain =
        g_regex_match_simple("^[-+./0-9A-Z_a-z]+$", word, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);

    return plain ? g_strdup(word) : g_shell_quote(word);
}

/* Whether line is more than a program and its arguments: it sets a variable, redirects, or joins
 * commands. */
static gboolean needs_own_shell(const char *line)
{
    return g_regex_match_simple("^\\w+=|[|&;<>()`\n]", line, 0, 0);
}

char *gms_command_write(const GmsRecordCommand *command, const char *recorder, const char *output)
{
    g_autofree char *program = gms_command_quote(recorder);
    g_autofree char *quoted = g_shell_quote(command->line);
    gboolean own_shell = needs_own_shell(command->line);

    /* The launcher starts one recorder for each rank. */
    return g_strconcat(command->launcher, *command->launcher ? " " : "", program, " -o ", output,
                       " -- ", own_shell ? "sh -c " : "", own_shell ? quoted : command->line, NULL);
}
