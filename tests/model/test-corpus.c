/* Every case against its expected.json, and against what the programs' sources imply. */
#include <json-glib/json-glib.h>

#include "base/text.h"
#include "model/code/listing.h"
#include "model/helpers.h"

static gboolean has_function_like(const GmsTally *tally, JsonObject *expected)
{
    for (guint32 i = 0; i < tally->n_active; i++) {
        const GmsFunctionTally *function = &tally->functions[tally->active[i]];
        g_auto(GStrv) symbols = gms_profile_function_symbols(tally->profile, tally->active[i]);

        if (g_strv_contains((const char *const *)symbols,
                            json_object_get_string_member(expected, "symbol")) &&
            G_APPROX_VALUE(function->self_samples,
                           json_object_get_double_member(expected, "samples"), 1e-6) &&
            function->calls == json_object_get_double_member(expected, "calls"))
            return TRUE;
    }
    return FALSE;
}

static double samples_at(const GmsLines *lines, const char *at)
{
    for (guint32 i = 0; i < lines->n_lines; i++) {
        GmsPlace place = lines->lines[i].place;
        g_autofree char *own =
            g_strdup_printf("%s:%u", place.file ? gms_path_tail(place.file) : "", place.line);

        if (g_str_equal(own, at))
            return lines->lines[i].self_samples;
    }
    return 0;
}

static void test_case(gconstpointer name)
{
    g_autofree char *relative = g_build_filename("corpus", name, "expected.json", NULL);
    g_autofree char *path = gms_test_path(relative);
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GmsProfile) profile = gms_test_load(name, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);

    g_assert_true(json_parser_load_from_file(parser, path, NULL));
    JsonObject *expected = json_node_get_object(json_parser_get_root(parser));
    JsonArray *functions = json_object_get_array_member(expected, "functions");
    JsonArray *hot_lines = json_object_get_array_member(expected, "lines");

    g_assert_cmpuint(tally->samples, ==, json_object_get_int_member(expected, "samples"));
    g_assert_cmpfloat_with_epsilon(tally->cost * json_object_get_int_member(expected, "rate"),
                                   tally->samples, 1e-6);
    for (guint i = 0; i < json_array_get_length(functions); i++) {
        JsonObject *function = json_array_get_object_element(functions, i);
        if (!has_function_like(tally, function))
            g_error("no %s as expected", json_object_get_string_member(function, "symbol"));
    }
    for (guint i = 0; i < json_array_get_length(hot_lines); i++) {
        JsonObject *line = json_array_get_object_element(hot_lines, i);
        g_assert_cmpfloat_with_epsilon(samples_at(lines, json_object_get_string_member(line, "at")),
                                       json_object_get_double_member(line, "samples"), 1e-6);
    }

    double in_lines = 0;
    for (guint32 i = 0; i < lines->n_hot; i++)
        in_lines += lines->lines[lines->hot[i]].self_samples;
    g_assert_cmpfloat_with_epsilon(in_lines, tally->samples, 1e-6);

    /* Nothing is wrong with these profiles but their length, and that some have process ids.
     * In routes, both plans lead to the function that has most of the time. */
    g_autofree char *ids = notice_ids(tally);
    const char *guessed = g_str_has_prefix(profile->name, "routes") ? "guessed-totals " : "";
    g_assert_true(g_str_has_prefix(ids, guessed));
    g_assert_cmpstr(ids + strlen(guessed), ==,
                    tally->samples < 200             ? "few-samples "
                    : g_str_equal(name, "mpi-after") ? "ranks-guessed "
                                                     : "");
}

/* main calls plan_north 5 times and plan_south 5 times, which call score_route 30 and 10 times. */
static void test_routes(gconstpointer name)
{
    g_autoptr(GmsProfile) profile = gms_test_load(name, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsCalls) calls = gms_calls_new(tally, NULL);
    guint32 north = gms_test_function(profile, "plan_north"),
            score = gms_test_function(profile, "score_route");
    double per_mix = tally_of(tally, "score.c:mix")->self_cost / 220;

    g_assert_cmpfloat(tally->arcs[gms_profile_find_arc(profile, north, score)].calls, ==, 150);
    g_assert_cmpfloat_with_epsilon(tally->functions[north].total_cost, 150 * per_mix, 0.011);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "main")->total_cost, tally->cost, 1e-9);
    g_assert_cmpfloat(tally_of(tally, "main")->calls, <=, 1);
    g_assert_cmpfloat(tally_of(tally, "factorial")->recursive_calls, ==, 11);
    g_assert_false(tally_of(tally, "never_called")->active);

    g_assert_cmpuint(tally->n_cycles, ==, 1);
    g_assert_cmpuint(tally->cycles[0].n_members, ==, 2);
    g_assert_cmpfloat(tally->cycles[0].calls, ==, 1);
    g_assert_cmpfloat(tally->cycles[0].inner_calls, ==, 40);
    g_assert_cmpuint(tally_of(tally, "walk_odd")->cycle, ==, 0);

    g_assert_cmpuint(gms_calls_find_busiest(calls, north, score)->place.line, ==, 20);
    g_assert_cmpuint(
        gms_calls_find_busiest(calls, gms_test_function(profile, "main"), north)->place.line, ==,
        41);
}

static void test_inlined(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("templates-O2", NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    g_autoptr(GmsCalls) calls = gms_calls_new(tally, NULL);
    const GmsLine *loop = gms_lines_hottest_in(lines, tally->active[0]);
    guint32 count = 0;
    const GmsInlined *inlined = gms_lines_inlined_in(lines, tally->active[0], &count);

    /* Lines 28 and 22 are reached only through line 16. */
    g_assert_cmpuint(loop->place.line, ==, 16);
    g_assert_cmpfloat(loop->inlined_samples, ==, 36 + 17);
    g_assert_cmpuint(count, >=, 3);
    g_assert_nonnull(strstr(inlined[0].name, "apply"));
    g_assert_cmpfloat(inlined[0].self_samples, ==, 36);

    const GmsCall *call =
        gms_calls_find_busiest(calls, gms_test_function(profile, "main"), tally->active[0]);
    g_assert_cmpuint(call->place.line, ==, 12);
    g_assert_cmpfloat_with_epsilon(call->cost, 0.96, 1e-9);
}

static void test_listing(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsListing) listing = gms_listing_new(tally, gms_test_function(profile, "react"));
    double samples = 0;
    guint divisions = 0;

    for (guint32 i = 0; i < listing->n_rows; i++) {
        samples += listing->rows[i].samples;
        divisions +=
            g_str_equal(listing->rows[i].mnemonic, "divsd") && listing->rows[i].place.line == 10;
    }
    g_assert_cmpfloat_with_epsilon(samples, 444, 1e-6);
    g_assert_cmpuint(divisions, ==, 1);
}

void add_corpus_tests(void)
{
    g_autofree char *corpus = gms_test_path("corpus");
    g_autoptr(GDir) folder = g_dir_open(corpus, 0, NULL);

    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *expected = g_build_filename(corpus, name, "expected.json", NULL);
        g_autofree char *routes = g_build_filename(corpus, name, "routes", NULL);
        g_autofree char *case_path = g_strconcat("/corpus/expected/", name, NULL);
        g_autofree char *routes_path = g_strconcat("/corpus/routes/", name, NULL);

        if (g_file_test(expected, G_FILE_TEST_EXISTS))
            g_test_add_data_func_full(case_path, g_strdup(name), test_case, g_free);
        if (g_file_test(routes, G_FILE_TEST_IS_REGULAR) && !g_str_has_suffix(name, "nodebug"))
            g_test_add_data_func_full(routes_path, g_strdup(name), test_routes, g_free);
    }
    g_test_add_func("/corpus/inlined", test_inlined);
    g_test_add_func("/corpus/listing", test_listing);
}
