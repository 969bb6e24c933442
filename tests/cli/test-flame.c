/* Flame graphs of stacks whose counts are known. */
#include "cli/run.h"

#define STACKS                                                                                     \
    "main;heavy;work 450\nmain;light;work 50\nmain;walk;visit;walk;visit 300\nmain;walk 200\n"

static void write_stacks(const char *stacks)
{
    g_free(gms_test_write(use_new_folder(), "a.folded", stacks, -1));
}

static char *draw(const char *arguments)
{
    return run_text("$CLI flame -o $TMP/f.svg %s && cat $TMP/f.svg", arguments);
}

/* The width of the first frame with a name, which includes the gap to its neighbour. */
static void assert_width(const char *svg, const char *name, double width)
{
    g_autofree char *title = g_strdup_printf("<title>%s\n", name);
    const char *frame = strstr(svg, title);

    g_assert_nonnull(frame);
    g_assert_cmpfloat_with_epsilon(
        g_ascii_strtod(strstr(frame, " width=\"") + strlen(" width=\""), NULL), width, 2);
}

static void test_directions(void)
{
    write_stacks(STACKS);

    g_autofree char *down = draw("--pixels 1000 $TMP/a.folded");
    assert_width(down, "main", 1000);
    assert_width(down, "walk", 500);
    assert_width(down, "work", 450);
    assert_matches(down, "<text [^>]*>heavy</text>");

    g_autofree char *up = draw("--pixels 1000 --bottom-up $TMP/a.folded");
    assert_width(up, "work", 500);
    assert_width(up, "walk", 200);
    assert_width(up, "light", 50);
}

static void test_search(void)
{
    write_stacks(STACKS);

    /* Both walk and work match, and walk is on some stacks twice. */
    g_autofree char *all = draw("--search 'w*k' $TMP/a.folded");
    assert_matches(all, "“w\\*k”: 1,?000 \\(100");
    g_autofree char *some = draw("--search VISIT --inlined --bottom-up $TMP/a.folded");
    assert_matches(some, "“VISIT”: 300 \\(30.0%\\)");
    g_autofree char *none = draw("--search '<b>' $TMP/a.folded");
    assert_matches(none, "No frame matches “&lt;b&gt;”");
}

/* The chain that every sample passes through takes no rows, and loses no name. */
static void test_trail(void)
{
    write_stacks(
        "start;enter;run;loop<a&b>;step;left 60\nstart;enter;run;loop<a&b>;step;right 40\n");

    g_autofree char *svg = draw("$TMP/a.folded");
    assert_matches(svg, "</title>\n<text [^>]*>enter</text>");
    assert_matches(svg, "<title>loop&lt;a&amp;b&gt;\n");
    assert_width(svg, "step", 1200);
    assert_width(svg, "left", 720);
}

/* Nearly all the time is in a loop that is inlined twice over. */
static void test_inlined(void)
{
    g_free(gms_test_write(use_new_folder(), "p.c",
                          "#include <time.h>\n"
                          "#define INLINE static inline __attribute__((always_inline)) void\n"
                          "INLINE inner(void) { for (volatile int i = 0; i < 1000000; i++); }\n"
                          "INLINE outer(void) { while (clock() < CLOCKS_PER_SEC / 5) inner(); }\n"
                          "int main(void) { outer(); }\n",
                          -1));
    g_free(run_text("cd $TMP && gcc -O1 -g -o p p.c && $CLI record -o run -- ./p"));

    g_autofree char *plain = draw("--search inner $TMP/run");
    assert_matches(plain, "No frame matches");
    g_autofree char *svg = draw("--inlined --search inner $TMP/run");
    assert_matches(svg, "<title>outer\nInlined into main\n");
    assert_matches(svg, "<title>inner\nInlined into main\n");
    assert_matches(svg, "“inner”: .* \\(([5-9]\\d\\.\\d|100)%\\)");
}

static void test_comparison(void)
{
    g_autofree char *svg = NULL;

    use_new_folder();
    svg = draw("--baseline mpi-before mpi-after");
    assert_matches(svg, "Faster to slower");
    assert_matches(svg, "<title>react.*\n(.*\n){1,4}Change in self time, on all paths: −");
}

static void test_formats(void)
{
    write_stacks(STACKS);

    g_autofree char *start =
        run_text("$CLI flame -o $TMP/f.pdf $TMP/a.folded && head -c 4 $TMP/f.pdf");
    g_assert_cmpstr(start, ==, "%PDF");
    run_failing("$CLI flame -o $TMP/f.dot $TMP/a.folded", 2, ".svg, .pdf or .png");
    run_failing("$CLI flame --pixels 3 -o $TMP/f.svg $TMP/a.folded", 2, "--pixels");
}

void add_flame_tests(void)
{
    g_test_add_func("/cli/flame/directions", test_directions);
    g_test_add_func("/cli/flame/search", test_search);
    g_test_add_func("/cli/flame/trail", test_trail);
    g_test_add_func("/cli/flame/inlined", test_inlined);
    g_test_add_func("/cli/flame/comparison", test_comparison);
    g_test_add_func("/cli/flame/formats", test_formats);
}
