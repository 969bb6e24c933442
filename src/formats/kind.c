#include "formats/kind.h"

#include <elf.h>
#include <glib/gi18n.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/archive/packing.h"
#include "formats/folded.h"
#include "formats/gmon.h"
#include "formats/job/recognise.h"
#include "formats/perf/reader.h"
#include "formats/recording/names.h"
#include "formats/recording/reader.h"

#define HAS_MAGIC(offset, magic)                                                                   \
    (head_size >= (offset) + sizeof(magic) - 1 &&                                                  \
     memcmp(head + (offset), magic, sizeof(magic) - 1) == 0)

/* ET_NONE for anything but an ELF file. */
static guint elf_type(const guint8 *head, gsize head_size)
{
    if (!HAS_MAGIC(0, ELFMAG) || head_size < EI_NIDENT + 2)
        return ET_NONE;
    return gms_read_u16(head + EI_NIDENT, head[EI_DATA] == ELFDATA2MSB);
}

static gboolean is_pe(const guint8 *head, gsize head_size)
{
    if (!HAS_MAGIC(0, "MZ") || head_size < 64)
        return FALSE;
    guint64 signature = gms_read_u32(head + 60, FALSE);
    return HAS_MAGIC(signature, "PE\0\0");
}

GmsKind gms_kind_of(const guint8 *head, gsize head_size, guint64 file_size)
{
    if (HAS_MAGIC(0, ELFMAG)) {
        guint type = elf_type(head, head_size);
        return type == ET_REL || type == ET_CORE ? GMS_KIND_UNKNOWN : GMS_KIND_PROGRAM;
    }
    if (is_pe(head, head_size))
        return GMS_KIND_PROGRAM;
    if (gms_recording_is_one(head, head_size))
        return GMS_KIND_RECORDING;
    if (gms_perf_data_is_one(head, head_size))
        return GMS_KIND_PERF_DATA;

    /* An uncompressed archive shows the text of its members, and starts with a member's name. */
    GmsPacking packing = gms_packing_of(head, head_size);
    if (packing == GMS_PACKING_COMPRESSED && gms_job_is_compressed_report(head, head_size))
        return GMS_KIND_GCOV_REPORT;
    if (packing != GMS_PACKING_NONE)
        return GMS_KIND_ARCHIVE;

    GmsKind kind = gms_gmon_kind_of(head, head_size, file_size);
    if (kind == GMS_KIND_UNKNOWN)
        kind = gms_job_kind_of(head, head_size);
    if (kind == GMS_KIND_UNKNOWN && gms_folded_is_one(head, head_size, head_size == file_size))
        kind = GMS_KIND_FOLDED;
    return kind;
}

static GmsKind glance_at(const char *path)
{
    guint8 head[GMS_KIND_GLANCE_BYTES];
    guint64 file_size;
    gssize size = gms_file_read_head(path, head, sizeof head, &file_size);

    return size > 0 ? gms_kind_of(head, size, file_size) : GMS_KIND_UNKNOWN;
}

gboolean gms_kind_is_program(const char *path)
{
    return glance_at(path) == GMS_KIND_PROGRAM;
}

gboolean gms_kind_is_gmon(const char *path)
{
    return glance_at(path) == GMS_KIND_GMON;
}

gboolean gms_kind_is_object(const guint8 *head, gsize head_size)
{
    return elf_type(head, head_size) == ET_REL;
}

const char *gms_kind_explain_unknown(const guint8 *head, gsize head_size)
{
    if (gms_kind_is_object(head, head_size))
        return _("this is an object file, not a linked executable");
    if (elf_type(head, head_size) == ET_CORE)
        return _("this is a binary core dump, and only text core files are read");
    if (HAS_MAGIC(0, "!<arch>\n"))
        return _("this is a static library, not a linked executable");
    if (HAS_MAGIC(0, "#!"))
        return _("this is a script, not a compiled executable");
    if (HAS_MAGIC(0, "\xcf\xfa\xed\xfe") || HAS_MAGIC(0, "\xce\xfa\xed\xfe"))
        return _("this is a Mach-O executable, and only ELF and PE are read");
    if (HAS_MAGIC(0, "version https://git-lfs"))
        return _("this is a Git LFS pointer, not the file that it stands for");
    if (HAS_MAGIC(0, "MZ") ||
        (head_size > 0 && head_size <= 4 &&
         (memcmp(head, "gmon", head_size) == 0 || memcmp(head, ELFMAG, head_size) == 0)))
        return _("the file is cut short");
    return _("this is not a profile, an executable or another kind of file that Gmonscope reads");
}

gboolean gms_kind_named_like_profile(const char *path)
{
    const char *name = gms_path_tail(path);

    if (name[0] == '.')
        return FALSE;
    if (g_str_has_suffix(name, ".gmon") || g_str_has_suffix(name, GMS_RECORDING_SUFFIX) ||
        g_str_has_suffix(name, ".folded") || g_str_equal(name, "perf.data") ||
        (g_str_has_suffix(name, ".profile") && strstr(name, ".so.")))
        return TRUE;
    if (!g_str_has_prefix(name, "gmon"))
        return FALSE;

    static const char number[] = "0123456789._-";
    const char *word = name + 4 + strspn(name + 4, number);
    return (g_str_has_prefix(word, "out") || g_str_has_prefix(word, "sum")) &&
           word[3 + strspn(word + 3, number)] == '\0';
}

guint64 gms_kind_get_limit(GmsKind kind)
{
    switch (kind) {
    case GMS_KIND_GMON:
    case GMS_KIND_LIBRARY_GMON:
        return GMS_MAX_GMON_BYTES;
    case GMS_KIND_PROGRAM:
    case GMS_KIND_DEBUG:
        return GMS_MAX_PROGRAM_BYTES;
    case GMS_KIND_RECORDING:
        return GMS_MAX_RECORDING_BYTES;
    case GMS_KIND_PERF_DATA:
        return GMS_MAX_PERF_DATA_BYTES;
    case GMS_KIND_ARCHIVE:
        return G_MAXUINT64;
    default:
        return GMS_MAX_TEXT_BYTES;
    }
}
