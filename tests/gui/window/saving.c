#include "app/opening/remembered.h"
#include "base/text.h"
#include "gui/window/driver.h"

static char *read_saved(Driver *driver, const char *name)
{
    g_autofree char *path = g_build_filename(driver->folder, name, NULL);
    g_autofree char *toast = g_strdup_printf("Saved %s.", name);
    char *text = NULL;

    assert_shows(driver->window, toast);
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void test_graph(Driver *driver, gconstpointer data)
{
    static const struct {
        const char *action, *name, *sign;
    } cases[] = {
        {"win.export-graph", "graph.svg", ">react<"},
        {"win.export-graph", "graph.pdf", "%PDF"},
        {"win.export-graph-as::png", "picture", "\x89PNG"},
        {"win.export-graph-as::dot", "graph.dot", "digraph"},
    };

    driver_open(driver, "mpi-before");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("@", cases[i].name, NULL);
        g_autofree char *text = NULL;

        driver_act(driver, cases[i].action);
        driver_choose(driver, path);
        text = read_saved(driver, cases[i].name);
        g_assert_nonnull(strstr(text, cases[i].sign));
    }
}

static void test_report(Driver *driver, gconstpointer data)
{
    g_autofree char *text = NULL;

    driver_open(driver, "clones-O2");
    driver_act(driver, "win.save-report");
    driver_choose(driver, "@report.txt");
    text = read_saved(driver, "report.txt");
    g_assert_true(g_str_has_prefix(text, "Flat profile:"));
    g_assert_nonnull(strstr(text, "relax"));
}

static guint count_saved_sources(Driver *driver, const char *path, const char *with_sources)
{
    const GmsProfile *profile;

    driver_open(driver, "mpi-before");
    driver_act(driver, "win.save");
    gtk_file_chooser_set_choice(driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG), "sources",
                                with_sources);
    driver_choose(driver, path);
    g_free(read_saved(driver, path + 1));

    g_autoptr(GPtrArray) recents = gms_recents_list();
    g_assert_cmpstr(gms_path_tail(((const GmsRecent *)recents->pdata[0])->paths[0]), ==, path + 1);

    driver_open(driver, path);
    profile = driver_analysis(driver)->scope->profile;
    g_assert_cmpuint(profile->inputs->unpacked->len, ==, 1);
    g_assert_cmpstr(driver_subtitle(driver), ==, "8 ranks, 8.77 s sampled");
    return g_hash_table_size(profile->inputs->sources);
}

static void test_archive(Driver *driver, gconstpointer data)
{
    g_assert_cmpuint(count_saved_sources(driver, "@whole.gmonscope", "true"), >=, 3);
    g_assert_cmpuint(count_saved_sources(driver, "@bare.gmonscope", "false"), ==, 0);
}

static void test_archive_of_comparison(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before mpi-after");
    driver_act(driver, "win.save");
    driver_choose(driver, "@both.gmonscope");
    g_free(read_saved(driver, "both.gmonscope"));
    driver_open(driver, "@both.gmonscope");
    g_assert_cmpuint(driver_analysis(driver)->baseline_tally->samples, ==, 877);
    g_assert_cmpuint(driver_analysis(driver)->tally->samples, ==, 590);
}

void add_saving_tests(void)
{
    driver_add("/window/saving/graph", test_graph);
    driver_add("/window/saving/report", test_report);
    driver_add("/window/saving/archive", test_archive);
    driver_add("/window/saving/archive-of-comparison", test_archive_of_comparison);
}
