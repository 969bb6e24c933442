#pragma once

#include "app/opening/opener.h"

/* Asks for a command, records it, and opens the result. A window has one, which hides when it is
 * closed and so keeps the program's last output. */
#define GMS_TYPE_RECORD_DIALOG (gms_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(GmsRecordDialog, gms_record_dialog, GMS, RECORD_DIALOG, AdwWindow)

/* parent must own opener, and destroy the dialog before it drops that. */
GmsRecordDialog *gms_record_dialog_new(GtkWindow *parent, GmsOpener *opener);
void gms_record_dialog_ask(GmsRecordDialog *self);

/* Whether profile is the last recording that this dialog made. */
gboolean gms_record_dialog_made(GmsRecordDialog *self, const GmsProfile *profile);
/* Runs the command of that recording again at once, and compares the result with what is shown. */
void gms_record_dialog_repeat(GmsRecordDialog *self);
