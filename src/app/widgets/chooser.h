#pragma once

#include <gtk/gtk.h>

/* Asking for files. */

typedef enum { GMS_CHOOSE_FILE, GMS_CHOOSE_FILES, GMS_CHOOSE_FOLDERS, GMS_CHOOSE_TARGET } GmsChoice;

/* Called only when something was chosen. */
typedef void (*GmsChosenFunc)(GtkFileChooser *chooser, const char *const *paths, gpointer data);

/* A file chooser that starts at or beside the path near, which may be NULL. It frees itself, and
 * data with free_data, once it is answered or parent is closed. */
GtkFileChooser *gms_chooser_new(GtkWindow *parent, GmsChoice choice, const char *title,
                                const char *near, GmsChosenFunc chosen, gpointer data,
                                GDestroyNotify free_data);
void gms_chooser_show(GtkFileChooser *chooser);

/* The paths of a list of GFile to read. NULL, after saying so, if one of them is not on this
 * machine. */
GStrv gms_files_to_paths(GtkWindow *parent, const GSList *files);
