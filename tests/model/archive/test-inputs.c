/* From paths to recognised files. */
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "load/inputs/collect.h"
#include "model/archive/collect.h"

static void test_by_content(void)
{
    prepare(
        "cp $G heat; cp $C/x86_64-debuglink/routes gmon.out\n"
        "cp $C/x86_64-debuglink/routes.debug notes.txt; cp $C/mpi-traced/mpi_profile.*.1 a.zip");
    g_autoptr(GmsInputs) inputs = collect("notes.txt gmon.out a.zip heat");

    assert_names(inputs, GMS_KIND_GMON, "heat");
    assert_names(inputs, GMS_KIND_PROGRAM, "gmon.out");
    assert_names(inputs, GMS_KIND_DEBUG, "notes.txt");
    assert_names(inputs, GMS_KIND_MPI_SUMMARY, "a.zip");
    assert_notices(inputs, "");
    g_assert_true(g_path_is_absolute(inputs->paths[3]));
}

static void test_folder(void)
{
    prepare("mkdir run run/old run/run2 run/0; cd run; cp $C/mpi-before/heat .\n"
            "for f in gmon.out.10 gmon.out.9 old/gmon.out run2/gmon.out 0/gmon.out .hidden\n"
            "do cp $G $f; done\n"
            "tar czf backup.tar.gz gmon.out.9; zip -q saved.gmonscope gmon.out.9; mkfifo pipe\n"
            "echo 'void x(void) {}' >x.c; cc -g -gsplit-dwarf -c x.c; ln -s nowhere dangling; : "
            ">empty\n"
            "(head -c 16 heat; printf '\\4\\0'; tail -c +19 heat) >core.4711");
    g_autoptr(GmsInputs) inputs = collect("run");

    assert_names(inputs, GMS_KIND_GMON, "run/gmon.out.9 run/gmon.out.10");
    assert_names(inputs, GMS_KIND_PROGRAM, "run/heat");
    assert_names(inputs, GMS_KIND_DEBUG, "run/x.dwo");
    assert_names(inputs, GMS_KIND_CORE, "");
    assert_notices(inputs, "");
    g_assert_false(((GmsInput *)inputs->files[GMS_KIND_PROGRAM]->pdata[0])->named);
    assert_refused("run/x.o", GMS_ERROR_INVALID, "run/x.o: *object file*");
    assert_refused("run/core.4711", GMS_ERROR_INVALID, "run/core.4711: *binary core dump*");
}

static void test_rank_folders(void)
{
    prepare("for d in a/rank10 a/rank7 a/Task_2 a/v3 b/0 b/1 c/32 c/64\n"
            "do mkdir -p $d; cp $G $d/gmon.out; cp $C/mpi-before/heat $d; done");
    g_autoptr(GmsInputs) named = collect("a");
    g_autoptr(GmsInputs) numbered = collect("b");

    assert_names(named, GMS_KIND_GMON, "a/Task_2/gmon.out a/rank7/gmon.out a/rank10/gmon.out");
    g_assert_cmpuint(named->files[GMS_KIND_PROGRAM]->len, ==, 1);
    assert_names(numbered, GMS_KIND_GMON, "b/0/gmon.out b/1/gmon.out");
    assert_refused("c", GMS_ERROR_INVALID, "c: there is no profile in this folder");
}

static void test_duplicates(void)
{
    prepare("mkdir run; ln -s run alias; cd run; cp $G a; cp a copy; ln a hard; ln -s a soft");
    g_autoptr(GmsInputs) twice = collect("run/a alias/../run/./a");
    g_autoptr(GmsInputs) both = collect("run run/a");
    g_autoptr(GmsInputs) folders = collect("run alias/");

    assert_names(twice, GMS_KIND_GMON, "run/a");
    assert_notices(twice, "duplicate-file: alias/../run/./a was given twice, and counts once.\n");
    assert_names(both, GMS_KIND_GMON, "run/a run/copy run/hard run/soft");
    assert_notices(both, "");
    g_assert_true(((GmsInput *)both->files[GMS_KIND_GMON]->pdata[0])->named);
    assert_names(folders, GMS_KIND_GMON, "run/a run/copy run/hard run/soft");
    assert_notices(folders, "duplicate-file: alias/ *");
}

static void test_lone_bad_file(void)
{
    prepare("mkdir run; : >run/gmon.out; printf gm >short; echo hello >text; mkfifo pipe\n"
            "printf '\\317\\372\\355\\376....' >apple\n"
            "echo '#!/bin/sh' >script; cp $G huge; truncate -s 3G huge; cp $C/mpi-before/heat .");

    assert_refused("heat missing", GMS_ERROR_IO, "missing: No such file or directory");
    assert_refused("heat run/gmon.out", GMS_ERROR_INVALID, "run/gmon.out: the file is empty");
    assert_refused("run", GMS_ERROR_INVALID, "run/gmon.out: the file is empty");
    assert_refused("short", GMS_ERROR_INVALID, "short: the file is cut short");
    assert_refused("heat text", GMS_ERROR_INVALID, "text: this is not a profile*");
    assert_refused("script", GMS_ERROR_INVALID, "script: this is a script*");
    assert_refused("apple", GMS_ERROR_INVALID, "apple: this is a Mach-O executable*");
    assert_refused("pipe", GMS_ERROR_INVALID, "pipe: this is not a regular file");
    assert_refused("huge", GMS_ERROR_LIMIT, "huge: the file is larger than the limit of 2*GiB");
}

static void test_bad_among_many(void)
{
    prepare(
        "mkdir run; echo hello >text; cd run; cp $G prof.1; : >prof.2; echo no >gmon.out.3\n"
        "echo no >log.4; mkdir ../many; cp $G ../many; cd ../many; touch $(seq -f gmon%g.out 25)");
    g_autoptr(GmsInputs) inputs = collect("run text");
    g_autoptr(GmsInputs) many = collect("many");

    assert_names(inputs, GMS_KIND_GMON, "run/prof.1");
    g_assert_cmpuint(inputs->notices->len, ==, 3);
    assert_notices(inputs, "skipped-file: Skipped text: this is not a profile*\n"
                           "skipped-file: Skipped run/gmon.out.3: this is not a profile*\n"
                           "skipped-file: Skipped run/prof.2: the file is empty.\n");
    assert_notices(many, "*gmon10.out: the file is empty.\nskipped-file: Skipped 15 more files.\n");
}

static void test_many_files(void)
{
    enum { N_FILES = 65536, MOST_LINKS = 16384 };
    struct rlimit before, few;

    prepare("mkdir run; for i in 0 1 2 3; do cp $G $i; done");
    for (guint i = 0; i < N_FILES; i++) {
        g_autofree char *from = g_strdup_printf("%u", i / MOST_LINKS);
        g_autofree char *to = g_strdup_printf("run/gmon.out.%u", i);
        g_assert_no_errno(link(from, to));
    }
    g_assert_no_errno(getrlimit(RLIMIT_NOFILE, &before));
    few = (struct rlimit){1024, before.rlim_max};
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &few));
    g_autoptr(GmsInputs) inputs = collect("run");
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &before));

    g_assert_cmpuint(inputs->files[GMS_KIND_GMON]->len, ==, N_FILES);
    g_assert_cmpstr(((GmsInput *)inputs->files[GMS_KIND_GMON]->pdata[40000])->name, ==,
                    "run/gmon.out.40000");
}

static void test_cancel(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const GmsProgress progress = {.cancellable = cancellable};
    g_autoptr(GError) error = NULL;

    prepare("cp $G .");
    g_cancellable_cancel(cancellable);
    g_assert_null(gms_inputs_collect((const char *[]){".", NULL}, FALSE, &progress, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/inputs/by-content", test_by_content);
    g_test_add_func("/inputs/folder", test_folder);
    g_test_add_func("/inputs/rank-folders", test_rank_folders);
    g_test_add_func("/inputs/duplicates", test_duplicates);
    g_test_add_func("/inputs/lone-bad-file", test_lone_bad_file);
    g_test_add_func("/inputs/bad-among-many", test_bad_among_many);
    g_test_add_func("/inputs/many-files", test_many_files);
    g_test_add_func("/inputs/cancel", test_cancel);
    return g_test_run();
}
