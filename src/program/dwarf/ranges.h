#pragma once

#include "program/object.h"

/* Stretches of code, each with the id of what describes it. Kept in a GArray. */
typedef struct {
    guint64 start, end;
    guint32 id;
} GmsCodeRange;

GArray *gms_code_ranges_new(void);
/* By start, and stable. */
void gms_code_ranges_sort(GArray *spans);
/* Sorts them, drops those of code that the linker discarded, and gives what overlaps to the first.
 */
void gms_code_ranges_settle(GArray *spans, const GmsObject *program);
/* In sorted spans that do not overlap. NULL if none holds address. */
const GmsCodeRange *gms_code_ranges_find(const GArray *spans, guint64 address);
/* Whether the linker may have put what starts there at 0 or 1 because it discarded the code. */
static inline gboolean gms_code_range_is_doubtful(guint64 start)
{
    return start <= 1;
}
