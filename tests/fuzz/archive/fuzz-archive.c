/* Recognition, the manifest and unpacking. */
#include <archive.h>
#include <archive_entry.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/archive/manifest.h"
#include "fuzz/fuzz.h"
#include "load/inputs/unpack.h"

#define MOST_UNPACKED_BYTES (1 << 20)
#define MOST_NAMES 8

static void add_member(struct archive *archive, const char *name, const void *data, size_t size)
{
    struct archive_entry *entry = archive_entry_new();

    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    if (archive_write_header(archive, entry) >= ARCHIVE_WARN)
        archive_write_data(archive, data, size);
    archive_entry_free(entry);
}

/* Checksums would stop most mutations, so text is wrapped in a sound archive: JSON as its
 * manifest, and any other lines as the names of its members. */
static void write_wrapped(int descriptor, const uint8_t *data, size_t size)
{
    static const char gmon[20] = "gmon\1";
    gboolean is_manifest = data[0] == '{';
    g_autofree char *text = is_manifest ? g_strdup("a\nb\nc") : g_strndup((const char *)data, size);
    g_auto(GStrv) names = g_strsplit(text, "\n", MOST_NAMES);
    struct archive *archive = archive_write_new();

    archive_write_set_format(archive, is_manifest ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_TAR_GNUTAR);
    archive_write_open_fd(archive, descriptor);
    if (is_manifest)
        add_member(archive, GMS_MANIFEST_MEMBER, data, size);
    for (char **name = names; *name; name++)
        if (**name)
            add_member(archive, *name, gmon, sizeof gmon);
    archive_write_free(archive);
}

static void unpack(int descriptor)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autofree char *inside = g_canonicalize_filename("gmonscope-", g_get_tmp_dir());
    GmsInput input = {.path = path, .name = "fuzz"};
    g_autoptr(GmsInputs) inputs = gms_inputs_new();
    g_autoptr(GPtrArray) archives = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    g_autoptr(GError) error = NULL;

    /* Twice, to merge. */
    g_ptr_array_add(archives, &input);
    g_ptr_array_add(archives, &input);
    gboolean done = gms_unpack_archives(archives, MOST_UNPACKED_BYTES, inputs, found, NULL, &error);
    g_assert_true(done == (error == NULL));
    for (guint i = 0; i < found->len; i++) {
        const char *unpacked = ((GmsInput *)found->pdata[i])->path;
        g_autofree char *canonical = unpacked ? g_canonicalize_filename(unpacked, NULL) : NULL;
        g_assert_cmpstr(unpacked, ==, canonical);
        g_assert_true(!unpacked || g_str_has_prefix(unpacked, inside));
    }
}

static void check_manifest(const uint8_t *data, size_t size)
{
    g_autoptr(GmsManifest) manifest = gms_manifest_parse((const char *)data, size, "fuzz", NULL);

    if (!manifest)
        return;
    g_autoptr(GBytes) json = gms_manifest_to_json(manifest);
    g_assert_cmpuint(g_bytes_get_size(json), >, manifest->files->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GmsKind kind = gms_kind_of(data, MIN(size, GMS_KIND_HEAD_BYTES), size);

    gms_kind_explain_unknown(data, size);
    check_manifest(data, size);
    if (size == 0)
        return 0;

    int descriptor = memfd_create("fuzz", MFD_CLOEXEC);
    if (kind == GMS_KIND_ARCHIVE)
        g_assert_cmpint(write(descriptor, data, size), ==, size);
    else
        write_wrapped(descriptor, data, size);
    unpack(descriptor);
    close(descriptor);
    return 0;
}
