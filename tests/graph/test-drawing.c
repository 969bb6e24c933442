#include <glib/gstdio.h>
#include <math.h>

#include "graph/draw/export.h"
#include "graph/draw/palette.h"
#include "graph/fixture.h"
#include "graph/layout/layout.h"

static GmsLayout *lay_out(const GmsTally *tally, const GmsGraphFilter *filter)
{
    g_autoptr(GError) error = NULL;
    GmsLayout *layout = gms_layout_new(gms_graph_new(tally, NULL, NULL, filter), 120, NULL, &error);

    g_assert_no_error(error);
    return layout;
}

static void assert_label_is_clear(const GmsLayout *layout, guint32 edge)
{
    GmsRect label = layout->arrows[edge].label;

    for (guint32 i = 0; i < layout->graph->n_nodes; i++)
        g_assert_false(gms_rect_overlaps(label, layout->cards[i].box));
    for (guint32 other = 0; other < edge; other++)
        if (*layout->arrows[other].text.text)
            g_assert_false(gms_rect_overlaps(label, layout->arrows[other].label));
}

static void assert_tidy(const GmsLayout *layout)
{
    const GmsGraph *graph = layout->graph;

    for (guint32 i = 0; i < graph->n_nodes; i++) {
        for (guint32 other = 0; other < i; other++)
            g_assert_false(gms_rect_overlaps(layout->cards[i].box, layout->cards[other].box));
        for (guint32 cluster = 0; cluster < graph->n_clusters; cluster++)
            g_assert_cmpint(gms_rect_overlaps(layout->cards[i].box, layout->fences[cluster].box),
                            ==, graph->nodes[i].cluster == cluster);
    }
    for (guint32 i = 0; i < graph->n_edges; i++) {
        const GmsArrow *arrow = &layout->arrows[i];
        g_assert_true(gms_rect_holds(gms_rect_grow(layout->cards[graph->edges[i].from].box, 2),
                                     arrow->points[0]));
        g_assert_true(gms_rect_holds(gms_rect_grow(layout->cards[graph->edges[i].to].box, 2),
                                     arrow->head[1]));
        if (*arrow->text.text)
            assert_label_is_clear(layout, i);
        for (guint at = 0; at + 3 < arrow->n_points; at += 3)
            g_assert_cmpuint(gms_layout_node_at(layout, gms_curve_point(&arrow->points[at], 0.5)),
                             ==, GMS_NONE);
    }
}

static void test_nothing_overlaps(void)
{
    for (guint seed = 0; seed < 4; seed++) {
        g_autoptr(GmsTally) tally = fixture_random_tally(seed, 120);
        g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
        filter->nodes = 40;
        filter->left_to_right = seed % 2;
        filter->cluster_by = seed / 2 ? GMS_CLUSTER_SCOPE : GMS_CLUSTER_NONE;
        g_autoptr(GmsLayout) layout = lay_out(tally, filter);
        g_assert_cmpuint(layout->graph->n_nodes, ==, 40);
        assert_tidy(layout);
    }
}

static GmsRect box_of(const GmsLayout *layout, const char *label)
{
    return layout->cards[fixture_node(layout->graph, label) - layout->graph->nodes].box;
}

static void test_sized_boxes(void)
{
    g_autoptr(GmsTally) tally = fixture_tally();
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();

    filter->sized_boxes = TRUE;
    g_autoptr(GmsLayout) layout = lay_out(tally, filter);
    GmsRect top = box_of(layout, "main"), solve = box_of(layout, "solve"),
            kernel = box_of(layout, "kernel");
    g_assert_true(top.y < solve.y && solve.y < kernel.y);
    g_assert_true(top.width > solve.width && solve.width == kernel.width);
    g_assert_true(top.height < solve.height && solve.height < kernel.height);
    assert_tidy(layout);
}

static void test_every_count_is_shown(void)
{
    g_autoptr(GmsTally) tally = fixture_tally();
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autoptr(GmsLayout) layout = lay_out(tally, filter);

    g_assert_cmpuint(layout->graph->n_edges, ==, 9);
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        const GmsArrow *arrow = &layout->arrows[i];
        GmsRect span = gms_rect_of_points(arrow->points, arrow->n_points);

        g_assert_true(g_str_has_prefix(arrow->text.text, "×"));
        /* It would cut an upright arrow to stubs. */
        g_assert_false(arrow->label_on_line && span.width < arrow->label.width);
    }
}

/* As WCAG 2 defines it. */
static double luminance(GmsColor color)
{
    const double channels[] = {color.red, color.green, color.blue};
    const double weights[] = {0.2126, 0.7152, 0.0722};
    double sum = 0;

    for (guint i = 0; i < G_N_ELEMENTS(channels); i++)
        sum += weights[i] * (channels[i] <= 0.04045 ? channels[i] / 12.92
                                                    : pow((channels[i] + 0.055) / 1.055, 2.4));
    return sum;
}

static void assert_readable_on(GmsColor fill)
{
    double ratio = (luminance(fill) + 0.05) / (luminance(gms_text_color_on(fill)) + 0.05);

    g_assert_cmpfloat(MAX(ratio, 1 / ratio), >=, 4);
}

static void test_contrast(void)
{
    for (guint step = 0; step <= 100; step++) {
        for (gboolean dark = FALSE; dark <= TRUE; dark++) {
            assert_readable_on(gms_heat_color(step / 100.0, dark));
            assert_readable_on(gms_change_color(step / 50.0 - 1, dark));
        }
    }
}

static char *export(const GmsTally *tally, const char *folder, const char *name)
{
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    GmsGraphFormat format;
    char *text;

    g_assert_true(gms_graph_format_from_name(path, &format));
    gms_graph_export(tally, NULL, NULL, filter, FALSE, format, path, NULL, &error);
    g_assert_no_error(error);
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void test_formats(void)
{
    const char *const names[] = {"main", "_ZN1a1fIiEEvv", "q<b>&c", NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);
    g_autofree char *folder = gms_test_make_folder();

    gms_test_job_sample(job, 0, 1, 125);
    gms_test_job_call(job, 0, 0, 1, 1234);
    gms_test_job_call(job, 0, 0, 2, 1);

    g_autoptr(GmsTally) tally = fixture_tally_of(job);
    g_autofree char *svg = export(tally, folder, "g.svg"), *dot = export(tally, folder, "g.dot");
    g_autofree char *pdf = export(tally, folder, "g.PDF"), *png = export(tally, folder, "g.png");
    GMarkupParser parser = {0};
    g_autoptr(GMarkupParseContext) xml = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(xml, svg, -1, NULL) &&
                  g_markup_parse_context_end_parse(xml, NULL));
    g_assert_nonnull(strstr(svg, ">a::f&lt;…&gt;</text>"));
    g_assert_nonnull(strstr(svg, "<title>void a::f&lt;int&gt;()"));
    g_assert_true(strstr(svg, ">×1,234</text>") && strstr(svg, "self 1.25") &&
                  strstr(svg, "Totals with ≈ or a range are guesses"));
    g_assert_true(strstr(svg, ">program</text>") && strstr(svg, " 125 samples</text>"));
    g_assert_null(strstr(svg, "In a cycle"));
    g_assert_true(g_str_has_prefix(pdf, "%PDF-") && g_str_has_prefix(png, "\x89PNG"));

    g_autofree char *drawn = gms_test_run(folder, "dot -Tsvg g.dot");
    g_assert_true(g_str_has_prefix(dot, "digraph") && strstr(drawn, "q&lt;b&gt;&amp;c"));
}

static void test_dot_fails(void)
{
    g_autoptr(GmsTally) tally = fixture_tally();
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autofree char *folder = gms_test_make_folder(), *saved = g_strdup(g_getenv("PATH"));
    g_autofree char *path = gms_test_write(folder, "g.svg", "old", -1), *left = NULL;
    g_autoptr(GError) missing = NULL, broken = NULL, slow = NULL;

    g_setenv("PATH", folder, TRUE);
    g_free(export(tally, folder, "g.dot"));
    g_assert_false(
        gms_graph_export(tally, NULL, NULL, filter, FALSE, GMS_GRAPH_SVG, path, NULL, &missing));
    g_assert_nonnull(strstr(missing->message, "Install Graphviz"));

    g_autofree char *dot = gms_test_write(folder, "dot", "#!/bin/sh\necho no memory >&2\n", -1);
    g_chmod(dot, 0700);
    g_assert_false(
        gms_graph_export(tally, NULL, NULL, filter, FALSE, GMS_GRAPH_SVG, path, NULL, &broken));
    g_assert_nonnull(strstr(broken->message, "no memory"));
    g_assert_true(g_file_get_contents(path, &left, NULL, NULL) && g_str_equal(left, "old"));

    g_free(gms_test_write(folder, "dot", "#!/bin/sh\nexec /bin/sleep 600\n", -1));
    g_chmod(dot, 0700);
    g_assert_null(gms_layout_new(gms_graph_new(tally, NULL, NULL, filter), 0.05, NULL, &slow));
    g_assert_error(slow, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
    g_setenv("PATH", saved, TRUE);
}

void add_drawing_tests(void)
{
    g_test_add_func("/layout/nothing-overlaps", test_nothing_overlaps);
    g_test_add_func("/layout/sized-boxes", test_sized_boxes);
    g_test_add_func("/layout/counts", test_every_count_is_shown);
    g_test_add_func("/layout/dot-fails", test_dot_fails);
    g_test_add_func("/palette/contrast", test_contrast);
    g_test_add_func("/export/formats", test_formats);
}
