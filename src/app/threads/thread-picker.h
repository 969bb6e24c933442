#pragma once

#include "app/view.h"

/* The button that chooses the threads to show, and how they are merged.
 *
 * Actions: threads.show-all, and threads.merge with a GmsMerge. */
#define GMS_TYPE_THREAD_PICKER (gms_thread_picker_get_type())
G_DECLARE_FINAL_TYPE(GmsThreadPicker, gms_thread_picker, GMS, THREAD_PICKER, GmsView)
