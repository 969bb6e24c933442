#pragma once

#include "app/source/code-view.h"

/* A code view's margin: of self time, change, inlined time, calls, loop time and executions those
 * that its page has, and then the line number and the links. A click on inlined time or calls
 * follows them. */
#define GMS_TYPE_HEAT_GUTTER (gms_heat_gutter_get_type())
G_DECLARE_FINAL_TYPE(GmsHeatGutter, gms_heat_gutter, GMS, HEAT_GUTTER, GtkWidget)

typedef enum {
    GMS_GUTTER_CHANGE,
    GMS_GUTTER_SELF,
    GMS_GUTTER_INLINED,
    GMS_GUTTER_CALLS,
    GMS_GUTTER_LOOP,
    GMS_GUTTER_EXECUTIONS,
    GMS_GUTTER_PER_EXECUTION,
    GMS_N_GUTTER_COLUMNS,
} GmsGutterColumn;

GmsHeatGutter *gms_heat_gutter_new(GmsCodeView *view);
/* Fits the columns to the view's new page. */
void gms_heat_gutter_update(GmsHeatGutter *self);
/* Empty where the column has nothing to say of note. */
GmsShortText gms_gutter_text(const GmsCodePage *page, const GmsNote *note, GmsGutterColumn column);
