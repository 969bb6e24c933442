#include "formats/folded.h"

#include <glib/gi18n.h>

#include "base/decode.h"
#include "base/error.h"
#include "base/limits.h"
#include "formats/job/reader.h"

#define DIGITS "0123456789"
/* Sums of counts stay exact as doubles up to here. */
#define MAX_TOTAL (G_GUINT64_CONSTANT(1) << 53)

/* The number that ends the first length bytes of line as a word of its own, or NULL. */
static const char *find_count(const char *line, gsize length)
{
    const char *count = line + length;

    while (count > line && strchr(DIGITS ".,", count[-1]))
        count--;
    return count > line && g_ascii_isspace(count[-1]) && g_ascii_isdigit(*count) ? count : NULL;
}

static const char *next_line(GmsReader *reader)
{
    const char *line;

    do
        line = gms_reader_next(reader);
    while (line && *line == '#');
    return line;
}

/* Tables of numbers have semicolons too, but no name after their last one. */
static gboolean has_named_callee(const char *line)
{
    const char *last = strrchr(line, ';');

    return last && last[1 + strspn(last + 1, DIGITS " \t.,:+-eE")] != '\0';
}

gboolean gms_folded_is_one(const guint8 *head, gsize size, gboolean is_whole)
{
    if (!gms_is_text(head, size))
        return FALSE;

    g_autoptr(GmsReader) reader = gms_reader_new("", head, size);
    guint with_callee = 0, without_count = 0, lines = 0;
    for (const char *line; (line = next_line(reader)); lines++) {
        if (!is_whole && reader->next > reader->size)
            break;
        if (find_count(line, strlen(line)))
            with_callee += has_named_callee(line);
        else
            without_count++;
    }
    /* A few other lines are let through, so that reading can say which they are. */
    return with_callee > 0 && with_callee >= lines / 4 && without_count <= (lines + 1) / 4;
}

/* The FlameGraph scripts end a frame with "_[k]" for the kernel, "_[j]" for compiled bytecode,
 * "_[i]" for inlined code and "_[w]" for a waker. */
static guint32 intern_frame(GmsTrace *trace, char *frame)
{
    gsize length = strlen(frame);
    gboolean in_kernel = FALSE;

    if (length > 4 && g_str_has_prefix(frame + length - 4, "_[") && frame[length - 1] == ']' &&
        strchr("kjiw", frame[length - 2])) {
        in_kernel = frame[length - 2] == 'k';
        frame[length - 4] = '\0';
    }
    guint32 module = in_kernel
                         ? gms_trace_intern_module(trace, GMS_TRACE_MODULE_KERNEL, "[kernel]", NULL)
                         : gms_trace_intern_module(trace, GMS_TRACE_MODULE_NAMED, "", NULL);
    return gms_trace_intern_named_location(trace, module, frame);
}

/* Cuts text into its frames. GMS_NONE if there are none. */
static guint32 intern_stack(GmsTrace *trace, char *text, GPtrArray *frames)
{
    g_ptr_array_set_size(frames, 0);
    for (char *frame; (frame = strsep(&text, ";"));)
        if (*g_strstrip(frame))
            g_ptr_array_add(frames, frame);

    guint32 stack = GMS_NONE;
    guint first = frames->len - MIN(frames->len, GMS_MAX_STACK_DEPTH);
    if (first > 0)
        stack = gms_trace_intern_stack(trace, GMS_NONE,
                                       gms_trace_intern_mark(trace, GMS_TRACE_MARK_CUT_SHORT));
    for (guint i = first; i < frames->len; i++)
        stack = gms_trace_intern_stack(trace, stack, intern_frame(trace, frames->pdata[i]));
    return stack;
}

/* "30.0" is 30. "1.000" and "1,500" could each be two different numbers. */
static gboolean read_count(const GmsReader *reader, const char *text, guint64 *count,
                           GError **error)
{
    char *rest;

    *count = g_ascii_strtoull(text, &rest, 10);
    if (!*rest || (rest[1 + strspn(rest + 1, "0")] == '\0' && strlen(rest + 1) != 3))
        return TRUE;
    return gms_reader_fail(
        reader, error, _("the count “%s” must be a whole number, written in digits alone"), text);
}

static gboolean read_lines(GmsReader *reader, GmsTrace *trace, GArray *samples, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    guint64 total = 0;
    gboolean all_have_two_counts = TRUE;

    for (const char *line; (line = next_line(reader));) {
        const char *count = find_count(line, reader->line->len);
        GmsTraceSample sample = {0};

        /* Only the last line can lack a line end. */
        if (!count && reader->next > reader->size && samples->len > 0) {
            trace->cut_short = TRUE;
            break;
        }
        if (!count)
            return gms_reader_fail(reader, error, _("this line does not end in a count"));
        if (!read_count(reader, count, &sample.weight, error))
            return FALSE;
        if (sample.weight > MAX_TOTAL - total)
            return gms_reader_fail(reader, error, _("the counts are too large to add up"));
        total += sample.weight;

        char *stack = g_strchomp(g_string_truncate(reader->line, count - line)->str);
        all_have_two_counts &= find_count(stack, strlen(stack)) != NULL;
        if (sample.weight == 0)
            continue;
        sample.stack = intern_stack(trace, stack, frames);
        if (sample.stack == GMS_NONE)
            return gms_reader_fail(reader, error, _("this line has a count but no stack"));
        g_array_append_val(samples, sample);
    }
    if (all_have_two_counts && samples->len > 1)
        return gms_fail(error, GMS_ERROR_UNSUPPORTED, reader->name,
                        _("each line has two counts, as in a differential flame graph; "
                          "compare the two original files instead"));
    return TRUE;
}

GmsTrace *gms_folded_read(GBytes *bytes, const char *name, GError **error)
{
    g_autoptr(GmsReader) reader =
        gms_reader_new(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GmsTrace) trace = gms_trace_new();

    gms_trace_add_thread(trace, gms_trace_add_process(trace, -1), -1);
    gms_trace_add_metric(trace, "cpu", GMS_TRACE_UNIT_SAMPLES);

    GmsTraceMetric *metric = &g_array_index(trace->metrics, GmsTraceMetric, 0);
    metric->has_stacks = TRUE;
    return read_lines(reader, trace, metric->samples, error) ? g_steal_pointer(&trace) : NULL;
}
