#pragma once

#include "program/module-search.h"
#include "program/unwind/address-space.h"
#include "program/unwind/thread-state.h"

/* Turns a thread's registers and a copy of its stack into a stack of a trace. It opens each module
 * when a stack first passes through it; a module's image, if it has one, must be set by then. One
 * thread at a time may use an unwinder. */
typedef struct _GmsUnwinder GmsUnwinder;

typedef enum {
    GMS_UNWIND_CUT_SHORT = 1 << 0, /* the walk did not reach the outermost frame */
    GMS_UNWIND_GUESSED = 1 << 1,   /* the frame pointer was unknown, and was found by scanning */
    GMS_UNWIND_UNMAPPED = 1 << 2,  /* the walk ended at an address in no mapping */
} GmsUnwindOutcome;

/* Both must outlive the unwinder. search may be NULL. */
GmsUnwinder *gms_unwinder_new(GmsTrace *trace, const GmsModuleSearch *search);
void gms_unwinder_free(GmsUnwinder *unwinder);

/* Leaves the frames of one of the trace's modules out, so that its time counts for its callers. */
void gms_unwinder_hide_module(GmsUnwinder *unwinder, guint32 module);

/* Finds the frames of a stack, and leaves the trace as it is. */
GmsUnwindOutcome gms_unwinder_walk(GmsUnwinder *unwinder, const GmsAddressSpace *space,
                                   const GmsThreadState *state);
/* Adds the stack of the last walk to the trace, under GMS_TRACE_MARK_CUT_SHORT if it was so. */
guint32 gms_unwinder_intern(GmsUnwinder *unwinder);

/* Both steps at once. outcome may be NULL. */
guint32 gms_unwinder_unwind(GmsUnwinder *unwinder, const GmsAddressSpace *space,
                            const GmsThreadState *state, GmsUnwindOutcome *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsUnwinder, gms_unwinder_free)
