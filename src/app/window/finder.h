#pragma once

#include "app/view.h"

/* The header bar's button that finds a function as its name is typed, and selects it. */
#define GMS_TYPE_FINDER (gms_finder_get_type())
G_DECLARE_FINAL_TYPE(GmsFinder, gms_finder, GMS, FINDER, GmsView)

/* Opens it with text already typed. */
void gms_finder_popup(GmsFinder *self, const char *text);
