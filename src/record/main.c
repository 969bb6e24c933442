#include <glib/gi18n.h>

#include "base/error.h"
#include "base/locale.h"
#include "record/command.h"
#include "record/destination.h"
#include "record/messages.h"
#include "record/session.h"
#include "record/signals.h"

/* The runs end with the first that fails, since it cannot be compared with the others. */
static int repeat(const GmsRecordOptions *options, const GmsLaunch *launch, const char *folder)
{
    int status = 0;

    for (guint run = 1; run <= options->repeat && status == 0 && !gms_signals_ask_to_stop();
         run++) {
        g_autofree char *name = g_strdup_printf("run%u", run);
        g_autofree char *run_folder = g_build_filename(folder, name, NULL);

        status = gms_session_record(options, launch, run_folder, run == options->repeat);
    }
    return status;
}

static int run(char **argv, GError **error)
{
    g_auto(GmsRecordOptions) options = {0};
    g_auto(GmsLaunch) launch = gms_launch_from_environment();

    if (!gms_record_options_parse(&options, argv, error))
        return 0;
    if (options.repeat && launch.rank >= 0)
        return gms_fail(error, GMS_ERROR_USAGE, "--repeat",
                        _("a rank cannot start MPI twice; repeat the whole job instead, with "
                          "-o FOLDER/run1, -o FOLDER/run2 and so on"));

    g_autofree char *folder =
        options.folder ? g_strdup(options.folder) : gms_destination_choose_folder(&launch);
    if (!gms_destination_check_folder(folder, &launch, error))
        return 0;
    if (options.quiet || launch.rank > 0)
        gms_record_be_quiet();
    gms_signals_catch();
    return options.repeat ? repeat(&options, &launch, folder)
                          : gms_session_record(&options, &launch, folder, TRUE);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    /* gmonscope-cli passes "gmonscope-cli record" as the name. */
    g_autofree char *name = g_path_get_basename(argv[0]);

    g_set_prgname(name);
    gms_locale_init();

    int status = run(argv, &error);
    if (!error)
        return status;
    gms_record_print_error(error);
    return GMS_EXIT_RECORDER_FAILED;
}
