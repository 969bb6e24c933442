#pragma once

#include "app/window/window.h"
#include "gui/harness.h"

/* A real window with fresh settings, and a scratch folder. */
typedef struct {
    GmsWindow *window;
    GmsSession *session;
    char *folder;
} Driver;

typedef void (*DriverTest)(Driver *driver, gconstpointer data);

void driver_add(const char *path, DriverTest test);
/* Closes the window and opens an empty one, as a second start would. */
void driver_restart(Driver *driver);

/* paths is separated by spaces. Each is in the corpus, or with a leading "@" in the folder. */
GStrv driver_paths(Driver *driver, const char *paths);
/* These wait until all is done, or has failed. */
void driver_load(Driver *driver, GmsLoadPurpose purpose, const char *paths);
void driver_open(Driver *driver, const char *paths);
void driver_act(Driver *driver, const char *detailed_action);
void driver_wait(Driver *driver);
/* Copies a file of the corpus into the folder. */
void driver_copy(Driver *driver, const char *from, const char *name);
/* Puts an executable and two core files of it into the folder, and opens that. */
void driver_open_cores(Driver *driver);

/* Runs the main loop until the window has had all the events that xdotool's commands make. */
void driver_send(const char *commands);
/* Adds the command that moves the pointer to a point of widget. */
void driver_append_move(GString *commands, GtkWidget *widget, double x, double y);

/* The open window of that type, or NULL. */
gpointer driver_find_window(GType type);
/* A message whose body contains text must be up. Gives it that response. */
void driver_answer(Driver *driver, const char *text, const char *response);
/* A file chooser must be up. Picks path, as in driver_paths(), and accepts. */
void driver_choose(Driver *driver, const char *path);

const GmsAnalysis *driver_analysis(Driver *driver);
void driver_select(Driver *driver, const char *function);
const char *driver_subtitle(Driver *driver);
gboolean driver_cursor_line_holds(Driver *driver, const char *text);
/* The first view of that type, which must exist. */
gpointer driver_view(Driver *driver, GType type);

#define assert_shows(root, text) gms_gui_wait_until(gms_gui_find_text(root, text) != NULL)

void add_opening_tests(void);
void add_comparing_tests(void);
void add_habit_tests(void);
void add_view_tests(void);
void add_saving_tests(void);
void add_input_tests(void);
void add_own_code_tests(void);
void add_sampled_tests(void);
void add_thread_tests(void);
void add_timeline_tests(void);
void add_tree_tests(void);
void add_recording_tests(void);
