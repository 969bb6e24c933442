#include "load/inputs/unpack.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/archive/manifest.h"
#include "formats/archive/reader.h"
#include "formats/archive/scratch.h"
#include "load/inputs/folder.h"
#include "model/notice.h"

#define HOLE_BYTES 4096

typedef struct {
    GmsInputs *inputs;
    GPtrArray *found;
    const GmsProgress *progress;
    guint64 most_bytes, n_bytes;
    guint n_files;
    GHashTable *shared;         /* "SHA256 NAME" of the shareable files unpacked so far */
    GHashTable *guesses;        /* the rank numbers that were only guessed */
    guint n_ranks;              /* with a recorded number, guessed or not */
    const GmsInput *first_ours; /* the first of our own archives */

    const GmsInput *archive;
    GmsArchiveReader *reader;
    GmsScratch *scratch;
    gssize filled;
    guint8 block[GMS_KIND_HEAD_BYTES];
} Unpacker;

static char *name_in_archive(const Unpacker *unpacker, const char *member)
{
    while (member[0] == '/' || g_str_has_prefix(member, "./"))
        member++;
    return g_strconcat(unpacker->archive->name, "/", member, NULL);
}

static gboolean read_block(Unpacker *unpacker, GError **error)
{
    unpacker->filled =
        gms_archive_reader_read(unpacker->reader, unpacker->block, sizeof unpacker->block, error);
    return unpacker->filled >= 0;
}

static gboolean reserve(Unpacker *unpacker, const GmsMember *member, guint64 limit, GError **error)
{
    g_autofree char *name = name_in_archive(unpacker, member->name);

    if (!gms_file_check_size(member->size, limit, name, error))
        return FALSE;
    unpacker->n_bytes += member->size;
    if (unpacker->n_bytes > unpacker->most_bytes) {
        g_autofree char *most = g_format_size_full(unpacker->most_bytes, G_FORMAT_SIZE_IEC_UNITS);
        return gms_fail(error, GMS_ERROR_LIMIT, unpacker->archive->name,
                        _("the archive unpacks to more than the limit of %s"), most);
    }
    return gms_folder_check_count(++unpacker->n_files, unpacker->archive->name, error);
}

static gboolean write_at(int descriptor, const guint8 *data, gsize size, guint64 offset)
{
    for (gsize done = 0; done < size;) {
        gssize count = pwrite(descriptor, data + done, size - done, offset + done);
        if (count < 0 && errno != EINTR)
            return FALSE;
        done += MAX(count, 0);
    }
    return TRUE;
}

/* Histograms are mostly zeros, which take no room as holes. */
static gboolean write_sparse(int descriptor, const guint8 *data, gsize size, guint64 offset)
{
    static const guint8 zeros[HOLE_BYTES];
    gsize start = 0;

    for (gsize at = 0; at + HOLE_BYTES <= size; at += HOLE_BYTES) {
        if (memcmp(data + at, zeros, HOLE_BYTES) != 0)
            continue;
        if (!write_at(descriptor, data + start, at - start, offset + start))
            return FALSE;
        start = at + HOLE_BYTES;
    }
    return write_at(descriptor, data + start, size - start, offset + start);
}

static gboolean fail_to_write(const Unpacker *unpacker, GError **error)
{
    const char *cause = g_strerror(errno);

    return gms_fail(error, GMS_ERROR_IO, unpacker->archive->name,
                    _("cannot unpack into %s (%s); set TMPDIR to another folder"), g_get_tmp_dir(),
                    cause);
}

static gboolean copy_member(Unpacker *unpacker, const GmsMember *member, int descriptor,
                            GError **error)
{
    for (guint64 offset = 0;; offset += sizeof unpacker->block) {
        if (!write_sparse(descriptor, unpacker->block, unpacker->filled, offset))
            return fail_to_write(unpacker, error);
        if (unpacker->filled < (gssize)sizeof unpacker->block)
            break;
        offset += gms_archive_reader_skip_hole(unpacker->reader);
        if (!read_block(unpacker, error))
            return FALSE;
    }
    if (ftruncate(descriptor, member->size) != 0)
        return fail_to_write(unpacker, error);
    /* The times tell whether a source is newer than the executable. */
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = member->modified}};
    futimens(descriptor, times);
    return TRUE;
}

/* Writes the member whose first block has been read, and returns its path. */
static char *extract(Unpacker *unpacker, const GmsMember *member, const char *name, guint64 limit,
                     GError **error)
{
    g_autofree char *path = NULL;

    if (!reserve(unpacker, member, limit, error))
        return NULL;
    int descriptor = gms_scratch_create(unpacker->scratch, name, &path, error);
    if (descriptor < 0)
        return NULL;
    gboolean copied = copy_member(unpacker, member, descriptor, error);
    if (close(descriptor) != 0 && copied)
        copied = fail_to_write(unpacker, error);
    return copied ? g_steal_pointer(&path) : NULL;
}

static gboolean has_suffix_among(const char *name, const char *const *suffixes)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *suffix = dot ? g_ascii_strdown(dot + 1, -1) : NULL;

    return suffix && g_strv_contains(suffixes, suffix);
}

/* The largest that a member of a plain archive may be, or 0 if it is of no use. */
static guint64 limit_of_plain(const GmsMember *member, GmsKind kind)
{
    static const char *const split_debug[] = {"dwo", "dwp", NULL};
    /* Sources that were packed beside the executable are then found beside it. */
    static const char *const sources[] = {"c",   "cc",  "cpp", "cxx", "h",   "hh",
                                          "hpp", "hxx", "f",   "for", "f77", "f90",
                                          "f95", "f03", "f08", "inc", "s",   NULL};

    if (kind != GMS_KIND_UNKNOWN && kind != GMS_KIND_ARCHIVE)
        return gms_kind_get_limit(kind);
    if (has_suffix_among(member->name, split_debug))
        return GMS_MAX_PROGRAM_BYTES;
    if (has_suffix_among(member->name, sources) && member->size <= GMS_MAX_SOURCE_BYTES)
        return GMS_MAX_SOURCE_BYTES;
    return gms_kind_named_like_profile(member->name) ? GMS_MAX_GMON_BYTES : 0;
}

static gboolean take_plain(Unpacker *unpacker, const GmsMember *member, GHashTable *runs,
                           GError **error)
{
    g_autofree char *name = name_in_archive(unpacker, member->name);

    /* A link is never followed. It becomes an input without a file, to be remarked on. */
    if (!member->regular) {
        if (gms_kind_named_like_profile(name))
            g_ptr_array_add(unpacker->found, gms_input_new(NULL, g_steal_pointer(&name), FALSE));
        return gms_folder_check_count(unpacker->found->len, unpacker->archive->name, error);
    }
    if (!read_block(unpacker, error))
        return FALSE;

    GmsKind kind = gms_kind_of(unpacker->block, unpacker->filled, member->size);
    guint64 limit = limit_of_plain(member, kind);
    if (limit == 0)
        return TRUE;
    char *path = extract(unpacker, member, name, limit, error);
    if (!path)
        return FALSE;
    if (kind == GMS_KIND_GMON)
        g_hash_table_add(runs, gms_folder_of_run(name));
    g_ptr_array_add(unpacker->found, gms_input_new(path, g_steal_pointer(&name), FALSE));
    return TRUE;
}

static gboolean unpack_plain(Unpacker *unpacker, GError **error)
{
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *shown = gms_text_clean(unpacker->archive->name);
    guint found_before = unpacker->found->len;
    const GmsMember *member;

    do {
        if (!gms_archive_reader_next(unpacker->reader, &member, error) ||
            (member && !take_plain(unpacker, member, runs, error)))
            return FALSE;
    } while (member);

    if (unpacker->found->len == found_before)
        return gms_fail(error, GMS_ERROR_INVALID, unpacker->archive->name,
                        _("the archive holds no profile or executable"));
    if (g_hash_table_size(runs) > 1)
        gms_notices_add(unpacker->inputs->notices, "several-folders", GMS_NOTICE_WARNING,
                        _("If they are separate runs, unpack the archive and open one folder."),
                        _("%s holds profiles in several folders, which are read as one run."),
                        shown);
    return TRUE;
}

static guint64 limit_of_role(GmsRole role)
{
    static const GmsKind kinds[GMS_N_ROLES] = {
        [GMS_ROLE_PROGRAM] = GMS_KIND_PROGRAM,
        [GMS_ROLE_DEBUG] = GMS_KIND_DEBUG,
        [GMS_ROLE_RANK] = GMS_KIND_GMON,
        [GMS_ROLE_LIBRARY_PROFILE] = GMS_KIND_LIBRARY_GMON,
    };

    return role == GMS_ROLE_SOURCE ? GMS_MAX_SOURCE_BYTES : gms_kind_get_limit(kinds[role]);
}

static gboolean take_listed(Unpacker *unpacker, const GmsMember *member,
                            const GmsManifest *manifest, const GmsManifestFile *file,
                            GError **error)
{
    if (file->sha256 &&
        !g_hash_table_add(unpacker->shared, g_strconcat(file->sha256, " ", file->name, NULL)))
        return TRUE;

    g_autofree char *place =
        g_strconcat(gms_role_get_name(file->role), "/", gms_path_tail(file->name), NULL);
    char *path = read_block(unpacker, error)
                     ? extract(unpacker, member, place, limit_of_role(file->role), error)
                     : NULL;
    if (!path)
        return FALSE;
    if (file->role == GMS_ROLE_SOURCE) {
        g_hash_table_insert(unpacker->inputs->sources, g_strdup(file->name), path);
        return TRUE;
    }

    GmsInput *input = gms_input_new(path, name_in_archive(unpacker, file->name), TRUE);
    input->rank = file->rank;
    /* A debug file may be a whole unstripped executable, so its content cannot tell. */
    g_ptr_array_add(file->role == GMS_ROLE_DEBUG ? unpacker->inputs->files[GMS_KIND_DEBUG]
                                                 : unpacker->found,
                    input);
    unpacker->n_ranks += file->rank >= 0;
    if (manifest->ranks_guessed && file->rank >= 0)
        g_hash_table_add(unpacker->guesses, GUINT_TO_POINTER(file->rank));
    return TRUE;
}

static gboolean take_settings(Unpacker *unpacker, const GmsManifest *manifest, GError **error)
{
    GmsInputs *inputs = unpacker->inputs;

    if (unpacker->first_ours && manifest->rate != inputs->rate)
        return gms_fail(error, GMS_ERROR_INVALID, unpacker->archive->name,
                        _("the archive was saved with another --rate than %s"),
                        unpacker->first_ours->name);
    if (!unpacker->first_ours)
        unpacker->first_ours = unpacker->archive;
    inputs->rate = manifest->rate;
    inputs->force |= manifest->force;
    inputs->has_baseline |= manifest->has_baseline;
    return TRUE;
}

static gboolean unpack_ours(Unpacker *unpacker, GmsManifest *manifest, GError **error)
{
    const GmsMember *member;

    if (!take_settings(unpacker, manifest, error))
        return FALSE;
    do {
        if (!gms_archive_reader_next(unpacker->reader, &member, error))
            return FALSE;
        const GmsManifestFile *file = member && member->regular
                                          ? g_hash_table_lookup(manifest->by_member, member->name)
                                          : NULL;
        if (file && !take_listed(unpacker, member, manifest, file, error))
            return FALSE;
        if (file)
            g_hash_table_remove(manifest->by_member, file->member);
    } while (member);

    for (guint i = 0; i < manifest->files->len; i++) {
        const GmsManifestFile *file = manifest->files->pdata[i];
        if (g_hash_table_contains(manifest->by_member, file->member))
            return gms_fail(error, GMS_ERROR_INVALID, unpacker->archive->name,
                            _("the archive is damaged: %s is missing from it"), file->member);
    }
    return TRUE;
}

static GmsManifest *read_manifest(Unpacker *unpacker, const GmsMember *member, GError **error)
{
    g_autoptr(GString) json = g_string_new(NULL);

    if (!reserve(unpacker, member, GMS_MAX_TEXT_BYTES, error))
        return NULL;
    do {
        if (!read_block(unpacker, error))
            return NULL;
        g_string_append_len(json, (const char *)unpacker->block, unpacker->filled);
    } while (unpacker->filled == sizeof unpacker->block);
    return gms_manifest_parse(json->str, json->len, unpacker->archive->name, error);
}

static gboolean start_reading(Unpacker *unpacker, GError **error)
{
    g_clear_pointer(&unpacker->reader, gms_archive_reader_free);
    unpacker->reader = gms_archive_reader_open(unpacker->archive->path, unpacker->archive->name,
                                               unpacker->progress, error);
    return unpacker->reader != NULL;
}

/* We write the manifest first, but another zip tool may have moved it. */
static gboolean find_manifest(Unpacker *unpacker, GmsManifest **manifest, GError **error)
{
    const char *name = unpacker->inputs->is_baseline ? GMS_BASELINE_FOLDER GMS_MANIFEST_MEMBER
                                                     : GMS_MANIFEST_MEMBER;
    const GmsMember *member;

    do {
        if (!gms_archive_reader_next(unpacker->reader, &member, error))
            return FALSE;
    } while (member && !g_str_equal(member->name, name));
    if (member)
        *manifest = read_manifest(unpacker, member, error);
    else if (g_str_has_suffix(unpacker->archive->name, GMS_ARCHIVE_SUFFIX))
        return gms_fail(error, GMS_ERROR_INVALID, unpacker->archive->name,
                        _("the archive is damaged: %s is missing from it"), name);
    return (!member || *manifest) && start_reading(unpacker, error);
}

static gboolean unpack_archive(Unpacker *unpacker, GError **error)
{
    g_autoptr(GmsManifest) manifest = NULL;

    if (!start_reading(unpacker, error) ||
        (gms_archive_reader_is_zip(unpacker->reader) && !find_manifest(unpacker, &manifest, error)))
        return FALSE;
    unpacker->scratch = gms_scratch_new(error);
    if (!unpacker->scratch)
        return FALSE;
    g_ptr_array_add(unpacker->inputs->unpacked, unpacker->scratch);
    return manifest ? unpack_ours(unpacker, manifest, error) : unpack_plain(unpacker, error);
}

gboolean gms_unpack_archives(const GPtrArray *archives, guint64 most_bytes, GmsInputs *inputs,
                             GPtrArray *found, const GmsProgress *progress, GError **error)
{
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) guesses = g_hash_table_new(NULL, NULL);
    g_autofree Unpacker *unpacker = g_new0(Unpacker, 1);
    gboolean done = TRUE;

    unpacker->inputs = inputs;
    unpacker->found = found;
    unpacker->progress = progress;
    unpacker->most_bytes = most_bytes;
    unpacker->shared = shared;
    unpacker->guesses = guesses;
    for (guint i = 0; done && i < archives->len; i++) {
        unpacker->archive = archives->pdata[i];
        done = unpack_archive(unpacker, error);
    }
    g_clear_pointer(&unpacker->reader, gms_archive_reader_free);

    /* Guesses that were made apart do not fit together, so the names decide anew. */
    guint n_guesses = g_hash_table_size(guesses);
    inputs->ranks_guessed = n_guesses > 0 && n_guesses == unpacker->n_ranks;
    for (guint i = 0; n_guesses > 0 && !inputs->ranks_guessed && i < found->len; i++)
        ((GmsInput *)found->pdata[i])->rank = -1;
    return done;
}
