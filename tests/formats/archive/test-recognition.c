/* Kinds of file, and the manifest. */
#include "base/error.h"
#include "base/file.h"
#include "formats/archive/manifest.h"
#include "formats/kind.h"
#include "support/support.h"

static GmsKind kind_of_file(const char *path)
{
    g_autoptr(GBytes) bytes = gms_file_read(path, G_MAXUINT32, NULL);
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);

    return gms_kind_of(data, MIN(size, GMS_KIND_HEAD_BYTES), size);
}

static void test_corpus_kinds(void)
{
    static const struct {
        const char *path;
        GmsKind kind;
    } cases[] = {
        {"corpus/mpi-before/heat", GMS_KIND_PROGRAM},
        {"corpus/ppc32/routes", GMS_KIND_PROGRAM},
        {"corpus/mingw64/routes.exe", GMS_KIND_PROGRAM},
        {"corpus/mpi-before/gmon.out.0", GMS_KIND_GMON},
        {"corpus/ppc32/gmon.out", GMS_KIND_GMON},
        {"corpus/mingw64/gmon.out", GMS_KIND_GMON},
        {"corpus/mpi-traced/mpi_profile.24332.3", GMS_KIND_MPI_SUMMARY},
        {"corpus/mpi-before/expected.json", GMS_KIND_UNKNOWN},
        {"corpus/src/heat/main.c", GMS_KIND_UNKNOWN},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = gms_test_path(cases[i].path);
        g_assert_cmpint(kind_of_file(path), ==, cases[i].kind);
    }
}

/* The member's text lies bare in the archive's first bytes. */
static void test_archive_of_text(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *tar = g_build_filename(folder, "a", NULL);
    g_autofree char *zip = g_build_filename(folder, "b.zip", NULL);

    g_free(gms_test_copy("corpus/mpi-traced/mpi_profile.24332.3", folder, "gmon-summary"));
    g_free(gms_test_run(folder, "tar cf a gmon-summary && zip -q0 b.zip gmon-summary"));
    g_assert_cmpint(kind_of_file(tar), ==, GMS_KIND_ARCHIVE);
    g_assert_cmpint(kind_of_file(zip), ==, GMS_KIND_ARCHIVE);
}

static void test_profile_names(void)
{
    static const char *const yes[] = {"gmon.out", "run/gmon.out.12",   "gmon7.out",
                                      "gmon.sum", "libm.so.6.profile", "heat.gmon"};
    static const char *const no[] = {"gmon.out.txt", "gmonscope", "._gmon.out",
                                     ".profile",     "gmon.h",    "gmon.out/notes"};

    for (gsize i = 0; i < G_N_ELEMENTS(yes); i++)
        g_assert_true(gms_kind_named_like_profile(yes[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(no); i++)
        g_assert_false(gms_kind_named_like_profile(no[i]));
}

static void test_manifest_keeps_any_name(void)
{
    static const char name[] = "/src/gr\xfc\xdf \"100%\"\n\\é.c";
    g_autoptr(GmsManifest) manifest = gms_manifest_new();

    manifest->rate = 8128.5;
    gms_manifest_add(manifest, GMS_ROLE_SOURCE, "source/a.c", name);
    gms_manifest_add(manifest, GMS_ROLE_RANK, "rank/a", "a")->rank = 4000000000;

    g_autoptr(GBytes) json = gms_manifest_to_json(manifest);
    g_autoptr(GmsManifest) read =
        gms_manifest_parse(g_bytes_get_data(json, NULL), g_bytes_get_size(json), "a", NULL);
    const GmsManifestFile *source = read->files->pdata[0], *rank = read->files->pdata[1];
    g_assert_cmpfloat(read->rate, ==, 8128.5);
    g_assert_cmpstr(source->name, ==, name);
    g_assert_cmpint(source->rank, ==, -1);
    g_assert_cmpint(rank->rank, ==, 4000000000);
}

#define START "{\"format\": \"gmonscope-archive\", \"version\": 1, "
#define RANK(more) "{\"role\": \"rank\", \"member\": \"a\", \"name\": \"a\"" more "}"

static void test_manifest_passes_over_additions(void)
{
    static const char json[] = START "\"later\": [{}], \"files\": [" RANK(
        ", \"later\": 1") ", "
                          "{\"role\": \"later\", \"member\": \"b\", \"name\": \"b\"}]}";
    g_autoptr(GmsManifest) manifest = gms_manifest_parse(json, strlen(json), "a", NULL);

    g_assert_cmpuint(manifest->files->len, ==, 1);
}

static void test_bad_manifests(void)
{
    g_autofree char *opening = g_strnfill(200000, '['), *closing = g_strnfill(200000, ']');
    g_autofree char *deep = g_strconcat(opening, closing, NULL);
    const char *const cases[] = {
        "",
        "[]",
        deep,
        "{\"format\": \"other\", \"version\": 1, \"files\": []}",
        START "\"files\": {}}",
        START "\"files\": [null]}",
        START "\"files\": [], \"rate\": -1}",
        START "\"files\": [], \"rate\": \"fast\"}",
        START "\"files\": [" RANK("") ", " RANK("") "]}",
        START "\"files\": [" RANK(", \"rank\": 4294967295") "]}",
        START "\"files\": [{\"role\": \"rank\", \"member\": \"a\", \"name\": \"%00\"}]}",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(gms_manifest_parse(cases[i], strlen(cases[i]), "a", &error));
        g_assert_error(error, GMS_ERROR, GMS_ERROR_INVALID);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kind/corpus", test_corpus_kinds);
    g_test_add_func("/kind/archive-of-text", test_archive_of_text);
    g_test_add_func("/kind/profile-names", test_profile_names);
    g_test_add_func("/manifest/keeps-any-name", test_manifest_keeps_any_name);
    g_test_add_func("/manifest/passes-over-additions", test_manifest_passes_over_additions);
    g_test_add_func("/manifest/bad", test_bad_manifests);
    return g_test_run();
}
