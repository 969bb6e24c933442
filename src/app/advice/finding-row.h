#pragma once

#include <gtk/gtk.h>

#include "model/advice/advice.h"

/* One finding or notice: its gauge or icon, its title, the evidence and the next step. */
#define GMS_TYPE_FINDING_ROW (gms_finding_row_get_type())
G_DECLARE_FINAL_TYPE(GmsFindingRow, gms_finding_row, GMS, FINDING_ROW, GtkListBoxRow)

/* It can be activated if the finding speaks of a function, line or rank. */
GtkWidget *gms_finding_row_new(const GmsFinding *finding);
