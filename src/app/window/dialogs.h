#pragma once

#include <adwaita.h>

/* A message whose texts are never markup. Its first response, "close", has close_label. */
AdwMessageDialog *gms_dialog_new(GtkWindow *parent, const char *heading, const char *body,
                                 const char *close_label);
void gms_dialog_show_error(GtkWindow *parent, const char *heading, const GError *error);
/* Adds the response that Enter gives. */
void gms_dialog_suggest(AdwMessageDialog *dialog, const char *response, const char *label);
/* Adds an entry under the body. */
GtkEditable *gms_dialog_add_entry(AdwMessageDialog *dialog, const char *text,
                                  const char *placeholder);

typedef enum { GMS_CHOOSE_FILE, GMS_CHOOSE_FILES, GMS_CHOOSE_FOLDERS, GMS_CHOOSE_TARGET } GmsChoice;

/* Called only when something was chosen. */
typedef void (*GmsChosenFunc)(GtkFileChooser *chooser, const char *const *paths, gpointer data);

/* A file chooser that starts at or beside the path near, which may be NULL. It frees itself, and
 * data with free_data, once it is answered or parent is closed. Show it with
 * gtk_native_dialog_show(). */
GtkFileChooser *gms_chooser_new(GtkWindow *parent, GmsChoice choice, const char *title,
                                const char *near, GmsChosenFunc chosen, gpointer data,
                                GDestroyNotify free_data);

/* The paths of a list of GFile. NULL, after saying so, if one of them is not on this machine. */
GStrv gms_files_to_paths(GtkWindow *parent, const GSList *files);
