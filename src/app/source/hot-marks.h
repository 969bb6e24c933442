#pragma once

#include "app/source/code-view.h"

/* Marks where a code view's hot rows are, in a strip that lies along its scrollbar. */
#define GMS_TYPE_HOT_MARKS (gms_hot_marks_get_type())
G_DECLARE_FINAL_TYPE(GmsHotMarks, gms_hot_marks, GMS, HOT_MARKS, GtkWidget)

GtkWidget *gms_hot_marks_new(GmsCodeView *view);
