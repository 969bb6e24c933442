#include "model/code/sources.h"
#include "model/helpers.h"

#define RECORDED "/build/src/heat/react.c"

static void assert_found(const GmsProfile *profile, const char *map, const char *file,
                         const char *end)
{
    g_autofree char *found = gms_source_find(profile, (const char *[]){map, NULL}, file);

    g_assert_true(end ? found && g_str_has_suffix(found, end) : !found);
}

static void test_finding(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autofree char *moved = gms_test_write(folder, "far/away/heat/react.c", "int a;", -1);
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);

    g_free(gms_test_write(folder, "far/away/react.c", "int b;", -1));
    g_free(gms_test_write(folder, "far/away/fields/main.cpp", "int c;", -1));
    assert_found(profile, NULL, RECORDED, NULL);
    assert_found(profile, NULL, moved, "heat/react.c");

    g_autofree char *map = gms_source_learn_map(RECORDED, moved);
    assert_found(profile, map, "/build/src/fields/main.cpp", "away/fields/main.cpp");
    assert_found(profile, map, "/build/srcfields/main.cpp", NULL);
    for (const char **file = (const char *[]){"C:\\work\\heat\\react.c", "react.c", "heat/react.c",
                                              "/x/renamed.c", NULL};
         *file; file++) {
        g_autofree char *learnt = gms_source_learn_map(*file, moved);
        assert_found(profile, learnt, *file, "heat/react.c");
    }

    options->source_dirs = g_new0(char *, 2);
    options->source_dirs[0] = g_build_filename(folder, "far/away", NULL);
    g_autoptr(GmsProfile) with_folder = gms_test_load_in(folder, ".", options, NULL);
    assert_found(with_folder, NULL, RECORDED, "heat/react.c");

    g_free(gms_test_write(folder, "react.c", "int d;", -1));
    assert_found(profile, NULL, RECORDED, "case/react.c");
}

static void test_copy_from_before_an_edit(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autofree char *elsewhere = gms_test_make_folder();
    g_autofree char *recorded = gms_test_write(elsewhere, "work/react.c", "int now;", -1);
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);

    g_free(gms_test_write(folder, "react.c", "int then;", -1));
    assert_found(profile, NULL, recorded, "work/react.c");
    g_free(gms_test_run(elsewhere, "touch -d '1 hour' work/react.c"));
    assert_found(profile, NULL, recorded, "case/react.c");
    g_free(gms_test_run(folder, "touch -d '1 hour' react.c"));
    assert_found(profile, NULL, recorded, "work/react.c");
}

static void test_loading(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);

    g_free(gms_test_write(folder, "react.c", "/* The size, or Gr\366\337e */\r\n\tint\x1b;\r\0end",
                          37));
    g_autoptr(GmsSource) source = gms_source_load(profile, NULL, RECORDED, NULL);
    g_assert_cmpstr(source->text, ==, "/* The size, or Größe */\n\tint\uFFFD;\n\uFFFDend");
    g_assert_false(source->newer_than_program);

    g_free(gms_test_run(folder, "touch -d '1 hour' react.c"));
    g_autoptr(GmsSource) edited = gms_source_load(profile, NULL, RECORDED, NULL);
    g_assert_true(edited->newer_than_program);
}

void add_source_tests(void)
{
    g_test_add_func("/sources/finding", test_finding);
    g_test_add_func("/sources/copy-from-before-an-edit", test_copy_from_before_an_edit);
    g_test_add_func("/sources/loading", test_loading);
}
