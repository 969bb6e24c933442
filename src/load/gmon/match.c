#include "load/gmon/match.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "program/starts.h"

#define PAGE_BYTES 4096
#define WINDOWS_ALLOCATION_BYTES 65536
/* The call to mcount follows the prologue, which may save many registers and probe the stack. */
#define LONGEST_PROLOGUE 512
/* Enough arcs, spread over the file, to notice any shift in the code. */
#define MOST_ARCS_CHECKED 4096
#define MOST_PAGES_TRIED 16384

typedef struct {
    guint64 low, high;
    gboolean single; /* all histograms have this one range */
} Range;

typedef struct {
    guint good, bad;
} Callees;

GmsGmonTarget gms_match_target(const GmsProgram *program)
{
    const GmsProgramInfo *info = gms_program_get_info(program);

    return (GmsGmonTarget){info->pointer_size, info->big_endian,
                           gms_program_has_word_instructions(program)};
}

static Range range_of(const GmsGmon *gmon)
{
    Range range = {G_MAXUINT64, 0, TRUE};

    for (guint i = 0; i < gmon->histograms->len; i++) {
        const GmsBinning *binning = &g_array_index(gmon->histograms, GmsHistogram, i).binning;

        range.single &= i == 0 || (binning->low == range.low && binning->high == range.high);
        range.low = MIN(range.low, binning->low);
        range.high = MAX(range.high, binning->high);
    }
    return range;
}

static gboolean could_be_callee(GmsProgram *program, guint64 address)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    const GmsPiece *piece = gms_program_piece_at(program, address);
    guint64 found = 0;

    /* gprof -s and LD_PROFILE record entries. */
    if (piece && address == piece->start)
        return TRUE;
    if (gms_arch_is_x86(info->arch))
        return gms_program_find_return(program, address, address + 1, GMS_NONE, &found);
    return !info->has_symbols || (piece && address - piece->start <= LONGEST_PROLOGUE);
}

static Callees check_callees(GmsProgram *program, const GmsGmon *gmon, guint64 offset, guint most)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    gsize step = gmon->n_arcs / most + 1, next = 0;
    Callees callees = {0};

    for (guint s = 0; s < gmon->spans->len; s++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, s);

        if (span->blocks)
            continue;
        for (; next < span->count; next += step) {
            GmsGmonRecord arc = gms_gmon_get_record(gmon, span, next);

            if (gms_program_info_has_code(info, arc.to - offset))
                *(could_be_callee(program, arc.to - offset) ? &callees.good : &callees.bad) += 1;
            else /* A call out of the program reaches a library that was built with -pg. */
                callees.bad += !gms_program_info_has_code(info, arc.from - offset);
        }
        next -= span->count;
    }
    return callees;
}

/* With no histogram, only the arcs tell where the program was loaded. */
static guint64 offset_from_arcs(GmsProgram *program, const GmsGmon *gmon)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    guint64 callee = gms_gmon_get_record(gmon, &g_array_index(gmon->spans, GmsGmonSpan, 0), 0).to;
    guint64 offset = (callee - info->code_start) & ~(guint64)(PAGE_BYTES - 1);

    if (gms_program_info_has_code(info, callee))
        return 0;
    for (guint i = 0; i < MOST_PAGES_TRIED && gms_program_info_has_code(info, callee - offset);
         i++) {
        Callees callees = check_callees(program, gmon, offset, 32);
        if (callees.good > 0 && callees.bad == 0)
            return offset;
        offset -= PAGE_BYTES;
    }
    return 0;
}

static guint64 end_of_text(const GmsProgramInfo *info)
{
    return (info->etext + 3) & ~(guint64)3;
}

static gboolean starts_as_usual(const GmsProgramInfo *info, guint64 low)
{
    return low == info->image_start || low == (info->entry & ~(guint64)3);
}

/* Whether the range would end at end, once that is rounded up as a runtime does: to a few bytes, or
 * to the width of a bin where that is more. */
static gboolean ends_at(const GmsGmon *gmon, guint64 high, guint64 end)
{
    const GmsBinning *binning = &g_array_index(gmon->histograms, GmsHistogram, 0).binning;
    guint64 bin_bytes = (binning->high - binning->low - 1) / binning->n_bins + 1;

    return high >= end && high - end < MAX(bin_bytes, gmon->layout == GMS_GMON_BSD ? 16 : 4);
}

/* Some runtimes, such as AmigaOS's, count from the start of the code wherever that was linked. */
static guint64 find_start_of_count(const GmsProgramInfo *info, const GmsGmon *gmon, Range range)
{
    const guint64 starts[] = {0, info->code_start, info->image_start};
    const GmsBinning *binning = &g_array_index(gmon->histograms, GmsHistogram, 0).binning;

    if (range.low != 0 || binning->scale == 0)
        return 0;
    for (guint i = 0; i < G_N_ELEMENTS(starts); i++)
        if (ends_at(gmon, starts[i] + range.high, info->etext ? info->etext : info->code_end))
            return starts[i];
    return 0;
}

static guint64 find_offset(GmsProgram *program, const GmsGmon *gmon, Range range)
{
    const GmsProgramInfo *info = gms_program_get_info(program);

    if (gmon->layout == GMS_GMON_LIBRARY)
        return 0;
    if (!info->is_relocatable)
        return gmon->histograms->len > 0 ? -find_start_of_count(info, gmon, range) : 0;
    if (gmon->histograms->len == 0)
        return offset_from_arcs(program, gmon);
    if (range.low < info->code_end && range.high > info->code_start)
        return 0;
    if (info->is_pe)
        return (range.low - info->image_start) & ~(guint64)(WINDOWS_ALLOCATION_BYTES - 1);

    const guint64 guesses[] = {range.high - end_of_text(info), range.low - info->image_start,
                               range.low - (info->entry & ~(guint64)3)};
    for (guint i = info->etext ? 0 : 1; i < G_N_ELEMENTS(guesses); i++)
        if (guesses[i] % PAGE_BYTES == 0)
            return guesses[i];
    return (range.high - info->code_end + PAGE_BYTES / 2) & ~(guint64)(PAGE_BYTES - 1);
}

static gboolean check_range(const GmsProgramInfo *info, const GmsGmon *gmon, Range range,
                            const char *name, GmsMatch *match, GError **error)
{
    guint64 low = range.low - match->offset, high = range.high - match->offset;
    const GmsBinning *binning = &g_array_index(gmon->histograms, GmsHistogram, 0).binning;

    /* The unsigned difference also holds when the offset takes low below zero. */
    if (!gms_program_info_has_code(info, low) && info->code_start - low >= high - low)
        return gms_fail(error, GMS_ERROR_MISMATCH, name,
                        _("%s did not write this profile: it has no code at the sampled addresses"),
                        info->name);

    /* A probe or a call to monstartup() chooses a range of its own; start-up code ends at etext. */
    gboolean from_library = gmon->layout == GMS_GMON_BSD || gms_binning_is_glibc(binning);
    if (!info->etext || gmon->layout == GMS_GMON_LIBRARY || !from_library || !range.single)
        return TRUE;
    match->certain = ends_at(gmon, high, info->etext);
    if (match->certain || !(starts_as_usual(info, low) || match->offset != 0))
        return TRUE;

    g_autofree char *sampled = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", high);
    g_autofree char *actual = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", end_of_text(info));
    return gms_fail(error, GMS_ERROR_MISMATCH, name,
                    _("%s does not match this profile: its code ends at %s, but the profiled "
                      "program’s ended at %s. It was rebuilt, or is another program"),
                    info->name, actual, sampled);
}

gboolean gms_match(GmsProgram *program, const GmsGmon *gmon, const char *name, GmsMatch *match,
                   GError **error)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    Range range = range_of(gmon);

    *match = (GmsMatch){.offset = find_offset(program, gmon, range)};
    if (gmon->histograms->len > 0 && !check_range(info, gmon, range, name, match, error))
        return FALSE;

    Callees callees = check_callees(program, gmon, match->offset, MOST_ARCS_CHECKED);
    /* A few strays among hundreds are damage or unusual code, not another build. */
    if (callees.bad * 100 > callees.good)
        return gms_fail(error, GMS_ERROR_MISMATCH, name,
                        _("%s does not match this profile: recorded calls do not lead to the start "
                          "of its functions (%u of %u checked). It was rebuilt, or is another "
                          "program"),
                        info->name, callees.bad, callees.good + callees.bad);
    match->certain |= callees.good > 0;
    return TRUE;
}
