#include "model/helpers.h"

GmsTally *load_tally(const char *folder, const char *names)
{
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, names, NULL, NULL);

    return gms_tally_new(profile, NULL);
}

void assert_refused(const char *folder, const char *names, int code, const char *file,
                    const char *cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(gms_test_load_in(folder, names, NULL, &error));
    g_test_message("%s", error->message);
    g_assert_error(error, GMS_ERROR, code);
    g_assert_nonnull(strstr(error->message, file));
    g_assert_nonnull(strstr(error->message, cause));
}

const GmsFunctionTally *tally_of(const GmsTally *tally, const char *name)
{
    return &tally->functions[gms_test_function(tally->profile, name)];
}

char *notice_ids(const GmsTally *tally)
{
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    GString *ids = g_string_new(NULL);

    for (guint i = 0; i < notices->len; i++)
        g_string_append_printf(ids, "%s ", ((GmsNotice *)notices->pdata[i])->id);
    return g_string_free(ids, FALSE);
}

gboolean has_notice(const GmsTally *tally, const char *id)
{
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);

    return gms_notices_find(notices, id) != NULL;
}

char *copy_case(const char *name)
{
    char *folder = gms_test_make_folder();
    g_autofree char *corpus = gms_test_path("corpus");
    g_autofree char *quoted = g_shell_quote(corpus);

    g_free(gms_test_run(folder, "cp %s/%s/* . && chmod u+w *", quoted, name));
    return folder;
}

char *build_and_run(const char *commands)
{
    g_autofree char *programs = gms_test_path("model/programs");
    g_autofree char *quoted = g_shell_quote(programs);
    char *folder = gms_test_make_folder();

    g_free(gms_test_run(folder, "cp %s/* . && %s", quoted, commands));
    return folder;
}
