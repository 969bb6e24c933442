#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/meter.h"
#include "record/exit-status.h"
#include "report/options-file.h"

typedef struct {
    const char *name;
    gboolean (*run)(GmsInvocation *invocation, GError **error);
    const char *parameters, *summary;
} Command;

static const Command commands[] = {
    {"record", gms_run_record, N_("-- COMMAND…"), N_("Record where a program spends its time")},
    {"report", gms_run_report, N_("FILE…"),
     N_("Show the hottest functions, lines, calls and paths")},
    {"annotate", gms_run_annotate, N_("FILE…"),
     N_("Show the source of the hot functions, with time per line")},
    {"advise", gms_run_advise, N_("FILE…"),
     N_("Say what to look at first, and what it could save")},
    {"ranks", gms_run_ranks, N_("FILE…"), N_("Show which ranks are slow, and why")},
    {"diff", gms_run_diff, N_("BEFORE AFTER"),
     N_("Compare two runs, or some ranks with the others")},
    {"graph", gms_run_graph, N_("-o OUTPUT FILE…"),
     N_("Draw the call graph as SVG, PDF, PNG or DOT")},
    {"flame", gms_run_flame, N_("-o OUTPUT FILE…"), N_("Draw the flame graph as SVG, PDF or PNG")},
    {"export", gms_run_export, N_("--format FORMAT FILE…"),
     N_("Write the stacks for other tools, folded or for pprof")},
    {"stack", gms_run_stack, N_("EXECUTABLE CORE…"),
     N_("Decode text core files, and merge like stacks")},
    {"gprof", gms_run_gprof, N_("[EXECUTABLE [FILE…]]"),
     N_("Print what GNU gprof would, with its options")},
    {"sum", gms_run_sum, N_("-o OUTPUT FILE…"), N_("Add up profiles in one gmon file")},
    {"save", gms_run_save, N_("-o OUTPUT FILE…"),
     N_("Pack a run into one archive that opens anywhere")},
};

static void print_help(void)
{
    static const GmsTextColumn columns[] = {{NULL, GMS_TEXT_COLUMN_WORD, 0},
                                            {NULL, GMS_TEXT_COLUMN_WORD, 0}};
    GmsTerminal terminal = gms_terminal_for(stdout, GMS_COLOR_AUTO, 0);
    g_autoptr(GmsTextTable) table = gms_text_table_new(&terminal, columns, G_N_ELEMENTS(columns));

    gms_terminal_write_lines(&terminal, _("Usage: gmonscope-cli COMMAND [OPTION…] FILE…\n\n"));
    gms_terminal_paragraph(&terminal, 0, GMS_STYLE_PLAIN, "%s",
                           _("Shows where a program spent its time. Name a recording, a "
                             "perf.data, folded stacks, or an executable and its gmon files, in "
                             "any order, or a folder or archive of them."));
    gms_terminal_heading(&terminal, _("Commands:"), NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        gms_text_table_add(table, GMS_STYLE_BOLD, commands[i].name);
        gms_text_table_add(table, GMS_STYLE_PLAIN, _(commands[i].summary));
    }
    gms_text_table_print(table);
    gms_terminal_end_line(&terminal);
    gms_terminal_paragraph(&terminal, 0, GMS_STYLE_PLAIN, "%s",
                           _("“gmonscope-cli COMMAND --help” lists the options of a command, and "
                             "“gmonscope-cli --version” shows the version."));
}

static const Command *find_command(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
    return NULL;
}

/* Finds the command, which options may precede, and puts it in the place of the program's name. */
static const Command *take_command(GStrv words)
{
    for (char **word = words + 1; *word; word++) {
        const Command *command = find_command(*word);
        if (command) {
            g_free(words[0]);
            words[0] = *word;
            memmove(word, word + 1, g_strv_length(word) * sizeof *word);
            return command;
        }
        if (words[1][0] != '-')
            break;
    }
    return NULL;
}

static void run_without_command(const char *word, GError **error)
{
    if (!word)
        g_set_error_literal(error, GMS_ERROR, GMS_ERROR_USAGE,
                            _("Name a command, as in “gmonscope-cli report FILE…”."));
    else if (g_str_equal(word, "--help") || g_str_equal(word, "-h"))
        print_help();
    else if (g_str_equal(word, "--version"))
        gms_print_version();
    else
        gms_fail(error, GMS_ERROR_USAGE, word, _("there is no such command"));
}

/* messages becomes what the command's options make of standard error. */
static int run(const char *const *argv, GmsTerminal *messages, GError **error)
{
    g_auto(GStrv) words = gms_options_file_expand(argv, error);

    if (!words || !words[0])
        return GMS_EXIT_USAGE;
    if (words[1] && g_str_equal(words[1], "help")) {
        g_free(words[1]);
        words[1] = g_strdup("--help");
    }

    const Command *command = take_command(words);
    g_autofree char *name = g_strjoin(" ", GMS_CLI_NAME, command ? command->name : NULL, NULL);
    g_set_prgname(name);
    if (!command) {
        run_without_command(words[1], error);
        return GMS_EXIT_DONE;
    }

    g_autoptr(GmsInvocation) invocation =
        gms_invocation_new(g_steal_pointer(&words), _(command->parameters), _(command->summary));
    command->run(invocation, error);
    *messages = invocation->messages;
    return invocation->status;
}

static int report_error(const GmsTerminal *terminal, const GError *error)
{
    gboolean usage =
        error->domain == G_OPTION_ERROR || g_error_matches(error, GMS_ERROR, GMS_ERROR_USAGE);

    gms_terminal_message(terminal, GMS_STYLE_ERROR, GMS_CLI_NAME ":", error->message);
    if (usage)
        /* Translators: %s is the program, with its command. */
        gms_terminal_paragraph(terminal, 0, GMS_STYLE_PLAIN, _("See “%s --help”."),
                               g_get_prgname() ? g_get_prgname() : GMS_CLI_NAME);
    else if (g_error_matches(error, GMS_ERROR, GMS_ERROR_MISMATCH))
        gms_terminal_paragraph(terminal, 0, GMS_STYLE_PLAIN, "%s",
                               _("Name the right executable, or insist with --force."));
    return usage ? GMS_EXIT_USAGE : GMS_EXIT_UNUSABLE;
}

int main(int argc, char **argv)
{
    static char output_buffer[1 << 16];
    g_autoptr(GError) error = NULL;

    gms_memory_keep_pages();
    gms_locale_init();
    /* This comes first because the recorded program must inherit signals as they were. */
    if (argc > 1 && g_str_equal(argv[1], "record")) {
        gms_become_recorder(argv + 1, &error);
        g_printerr("%s: %s\n", GMS_CLI_NAME, error->message);
        return GMS_EXIT_RECORDER_FAILED;
    }
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    setvbuf(stderr, NULL, _IOLBF, 0);
    /* Whatever was inherited, a closed pipe ends us quietly and a quota is an error to report. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);

    GmsTerminal messages = gms_terminal_for(stderr, GMS_COLOR_AUTO, 0);
    int status = run((const char *const *)argv, &messages, &error);
    gms_meter_hide();
    if (!error)
        gms_flush_standard_output(&error);
    return error ? report_error(&messages, error) : status;
}
