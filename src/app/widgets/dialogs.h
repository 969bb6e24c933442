#pragma once

#include <adwaita.h>

/* Messages and questions. */

/* A message whose texts are never markup. Its first response, "close", has close_label. */
AdwMessageDialog *gms_dialog_new(GtkWindow *parent, const char *heading, const char *body,
                                 const char *close_label);
AdwMessageDialog *gms_dialog_new_for_error(GtkWindow *parent, const char *heading,
                                           const GError *error, const char *close_label);
void gms_dialog_show_error(GtkWindow *parent, const char *heading, const GError *error);
/* Adds the response that Enter gives. */
void gms_dialog_suggest(AdwMessageDialog *dialog, const char *response, const char *label);
/* Adds an entry under the body. */
GtkEditable *gms_dialog_add_entry(AdwMessageDialog *dialog, const char *text,
                                  const char *placeholder);
