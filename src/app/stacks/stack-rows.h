#pragma once

#include <gtk/gtk.h>

#include "model/job/stacks.h"

/* One merged stack: how many ranks, where, and why. */
#define GMS_TYPE_STACK_ROW (gms_stack_row_get_type())
G_DECLARE_FINAL_TYPE(GmsStackRow, gms_stack_row, GMS, STACK_ROW, GtkBox)

void gms_stack_row_set(GmsStackRow *self, const GmsStacks *stacks, const GmsStack *stack);

/* One frame of a stack. */
#define GMS_TYPE_FRAME_ROW (gms_frame_row_get_type())
G_DECLARE_FINAL_TYPE(GmsFrameRow, gms_frame_row, GMS, FRAME_ROW, GtkBox)

void gms_frame_row_set(GmsFrameRow *self, const GmsStack *stack, guint32 depth);

/* "Ranks 0-4, 6, 7", listing at most most_items; 0 lists all. */
char *gms_stack_describe_ranks(const GmsStack *stack, guint most_items);
/* The whole stack as plain text, for a bug report. */
char *gms_stack_describe(const GmsStack *stack);
