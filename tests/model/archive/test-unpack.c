/* Archives that other tools made, damaged ones, and the temporary folder. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "load/inputs/unpack.h"
#include "model/archive/collect.h"
#include "support/support.h"

static char *test_program;

static void assert_nothing_unpacked(void)
{
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);

    for (const char *name; (name = g_dir_read_name(folder));)
        g_assert_true(g_str_has_prefix(name, "gmonscope-test-"));
}

static const char *path_of(const GmsInputs *inputs, GmsKind kind, guint index)
{
    return ((GmsInput *)inputs->files[kind]->pdata[index])->path;
}

static void test_plain(void)
{
    static const char *const archives[] = {"a.tar",    "a.tgz",  "a.txz",      "a.zip",
                                           "split.gz", "v7.tar", "sparse.tar", "frames.zst"};

    prepare("mkdir run; cp $C/mpi-before/heat $C/mpi-before/gmon.out.[25] $C/src/heat/react.c run\n"
            "truncate -s 200K run/gmon.out.[25]; echo end >>run/gmon.out.2; echo hello >run/notes\n"
            "tar cf a.tar ./run; tar czf a.tgz run; tar cJf a.txz run; zip -qr a.zip run\n"
            "tar --format=v7 -cf v7.tar run; pzstd -qc a.tar >frames.zst\n"
            "tar --hole-detection=raw -cSf sparse.tar run\n"
            "(head -c 5000 a.tar | gzip; tail -c +5001 a.tar | gzip) >split.gz");
    for (gsize i = 0; i < G_N_ELEMENTS(archives); i++) {
        const char *name = archives[i];
        g_autoptr(GmsInputs) inputs = collect(name);
        g_autofree char *ranks = g_strdup_printf("%s/run/gmon.out.2 %s/run/gmon.out.5", name, name);
        g_autofree char *folder = g_path_get_dirname(path_of(inputs, GMS_KIND_PROGRAM, 0));
        g_autofree char *listing = gms_test_run(folder, "ls");

        assert_names(inputs, GMS_KIND_GMON, ranks);
        assert_notices(inputs, "");
        g_assert_cmpstr(listing, ==, "gmon.out.2\ngmon.out.5\nheat\nreact.c\n");
        g_free(gms_test_run(".", "diff -r -x notes run '%s'", folder));
    }
    assert_nothing_unpacked();
}

static void test_several_folders(void)
{
    prepare("mkdir -p before after run/rank0 run/rank1\n"
            "for d in before after run/*; do cp $G $d/gmon.out; done\n"
            "tar czf two.tgz before after; tar czf one.tgz run");
    g_autoptr(GmsInputs) two = collect("two.tgz");
    g_autoptr(GmsInputs) one = collect("one.tgz");

    assert_notices(two, "several-folders: two.tgz *");
    assert_notices(one, "");
}

static void test_stays_inside(void)
{
    prepare("mkdir outside; cp $G g; ln -s $PWD/outside link; ln -s $G gmon.out.9\n"
            "add() { tar rPf a.tar --transform \"s,^g\\$,$1,\" g; }\n"
            "tar cf a.tar link gmon.out.9; add link/gmon.out.0; add $PWD/outside/gmon.out.1\n"
            "add ../../../gmon.out.2; add ..; add same; add same; add $(seq -s x 200)");
    g_autoptr(GmsInputs) inputs = collect("a.tar");
    g_autofree char *outside = gms_test_run(".", "ls -A outside");
    g_autofree char *made = gms_test_run(
        g_get_tmp_dir(), "find . -path './gmonscope-test-*' -prune -o ! -type d -printf '%%y%%d ';"
                         "stat -c %%a gmonscope-[!-][!-][!-][!-][!-][!-]");

    g_assert_cmpuint(inputs->files[GMS_KIND_GMON]->len, ==, 7);
    g_assert_cmpstr(outside, ==, "");
    g_assert_cmpstr(made, ==, "f4 f4 f4 f4 f4 f4 f4 700\n");
    assert_notices(inputs, "*Skipped a.tar/gmon.out.9: links in an archive are not followed.\n");
}

static void test_damaged(void)
{
    prepare("cp $C/mpi-before/gmon.out.? $C/mpi-before/heat .; echo hello >notes\n"
            "tar czf good.tgz gmon.out.? heat; zip -q0 good.zip gmon.out.? heat\n"
            "tar cf - gmon.out.? heat | head -c -20000 >cut.tar; head -c -9 good.tgz >cut.tgz\n"
            "head -c -30 good.zip >cut.zip; (head -c -8 good.tgz; printf 12345678) >sum.tgz\n"
            "(head -c 500 good.zip; printf 1234; tail -c +505 good.zip) >sum.zip\n"
            "gzip -k notes; zip -q notes.zip notes; cp good.zip bare.gmonscope");

    assert_refused("cut.tar", GMS_ERROR_INVALID, "cut.tar: the archive is damaged or cut short*");
    assert_refused("cut.tgz", GMS_ERROR_INVALID, "cut.tgz: *damaged*");
    assert_refused("cut.zip", GMS_ERROR_INVALID, "cut.zip: the archive is damaged or cut short");
    assert_refused("sum.tgz", GMS_ERROR_INVALID, "sum.tgz: *damaged*");
    assert_refused("good.tgz sum.zip", GMS_ERROR_INVALID, "sum.zip: the archive is damaged*");
    assert_refused("notes.gz", GMS_ERROR_INVALID, "notes.gz: *not a tar archive");
    assert_refused("notes.zip", GMS_ERROR_INVALID, "notes.zip: the archive holds no profile*");
    assert_refused("bare.gmonscope", GMS_ERROR_INVALID, "*gmonscope.json is missing from it");
    assert_nothing_unpacked();
}

static void test_manifests(void)
{
    prepare(
        "cp $G a; pack() { name=$1; printf '{\"format\": \"gmonscope-archive\", %s, \"files\":"
        "[{\"role\": \"rank\", \"member\": \"%s\", \"name\": \"../x\", \"rank\": 7}]}' \"$2\" $3"
        " >gmonscope.json; zip -q $name.zip a gmonscope.json; }\n"
        "pack good '\"version\": 1' a; pack newer '\"version\": 3' a\n"
        "pack lacking '\"version\": 1' b; pack fast '\"version\": 1, \"rate\": 1000' a");
    g_autoptr(GmsInputs) inputs = collect("good.zip");

    g_assert_cmpint(((GmsInput *)inputs->files[GMS_KIND_GMON]->pdata[0])->rank, ==, 7);
    assert_refused("newer.zip", GMS_ERROR_UNSUPPORTED, "newer.zip: *version 3*newer release");
    assert_refused("lacking.zip", GMS_ERROR_INVALID, "lacking.zip: *b is missing from it");
    assert_refused("good.zip fast.zip", GMS_ERROR_INVALID,
                   "good.zip: *another --rate than fast.zip");
}

static void test_bounded(void)
{
    prepare("cp $G a; truncate -s 3G a; tar cSzf huge.tgz a");
    assert_refused("huge.tgz", GMS_ERROR_LIMIT, "huge.tgz/a: the file is larger than the limit*");

    /* Their holes add up to 272 GiB, and take no time. */
    prepare("for i in $(seq 17); do cp $C/mpi-before/heat $i; truncate -s 16G $i; done\n"
            "tar cSf holes.tar *; cp $G .; truncate -s +1 1; mkdir run; mv 1 run/heat; cp $G run");
    assert_refused("holes.tar", GMS_ERROR_LIMIT, "holes.tar: *limit of 256*");
    assert_refused("run", GMS_ERROR_LIMIT, "run/heat: *limit of 16*");
    assert_refused("2 run/heat gmon.out.0", GMS_ERROR_LIMIT, "run/heat: *limit of 16*");

    prepare("cp $G a; cp a b; truncate -s 600K a b; tar czf two.tgz a b");
    GmsInput archive = {.path = "two.tgz", .name = "two.tgz"};
    g_autoptr(GmsInputs) inputs = gms_inputs_new();
    g_autoptr(GPtrArray) archives = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    g_autoptr(GError) error = NULL;

    g_ptr_array_add(archives, &archive);
    g_assert_false(gms_unpack_archives(archives, 1 << 20, inputs, found, NULL, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_LIMIT);
    g_assert_cmpuint(found->len, ==, 1);
}

/* Run in a child, which ends with the archive open. */
static int end_while_open(int number)
{
    static GmsInputs *inputs;

    if (number)
        signal(number, SIG_DFL);
    inputs = collect("a.tgz");
    g_assert_true(g_file_test(path_of(inputs, GMS_KIND_GMON, 0), G_FILE_TEST_EXISTS));
    return raise(number);
}

static void test_removed_at_any_end(void)
{
    static const int endings[] = {0, SIGINT, SIGPIPE, SIGTERM};

    prepare("cp $G .; tar czf a.tgz gmon.out.0");
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *number = g_strdup_printf("%d", endings[i]);
        char *arguments[] = {test_program, "--end-by", number, NULL};
        int status;

        g_assert_true(
            g_spawn_sync(NULL, arguments, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
        g_assert_cmpint(WIFSIGNALED(status) ? WTERMSIG(status) : status, ==, endings[i]);
        assert_nothing_unpacked();
    }
}

static void remove_temporary(void)
{
    rmdir(g_get_tmp_dir());
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "--end-by"))
        return end_while_open((int)g_ascii_strtoll(argv[2], NULL, 10));

    /* A TMPDIR of its own shows what is left behind. GLib reads the variable only once. */
    static char temporary[] = "/tmp/gmonscope-unpack-XXXXXX";
    g_assert_nonnull(g_mkdtemp(temporary));
    g_setenv("TMPDIR", temporary, TRUE);
    atexit(remove_temporary);

    g_test_init(&argc, &argv, NULL);
    test_program = g_canonicalize_filename(argv[0], NULL);
    g_test_add_func("/unpack/plain", test_plain);
    g_test_add_func("/unpack/several-folders", test_several_folders);
    g_test_add_func("/unpack/stays-inside", test_stays_inside);
    g_test_add_func("/unpack/damaged", test_damaged);
    g_test_add_func("/unpack/manifests", test_manifests);
    g_test_add_func("/unpack/bounded", test_bounded);
    g_test_add_func("/unpack/removed-at-any-end", test_removed_at_any_end);
    return g_test_run();
}
