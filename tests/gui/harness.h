#pragma once

#include "app/choice.h"
#include "app/view.h"
#include "support/profiles.h"
#include "support/support.h"

/* Replaces g_test_init() in a test of widgets. Criticals and warnings are fatal. */
void gms_gui_init(int *argc, char ***argv);

/* Runs the main loop until condition holds, and fails after a minute. */
#define gms_gui_wait_until(condition)                                                              \
    do {                                                                                           \
        for (gint64 deadline = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;;                  \
             gms_gui_turn()) {                                                                     \
            if (condition)                                                                         \
                break;                                                                             \
            g_assert_cmpint(g_get_monotonic_time(), <, deadline);                                  \
        }                                                                                          \
    } while (0)
void gms_gui_turn(void);
/* Runs the main loop until widget's window has been laid out and drawn anew. */
void gms_gui_settle(GtkWidget *widget);

/* A session that has finished opening profile, which it takes. */
GmsSession *gms_gui_open(GmsProfile *profile);
/* Makes profile, which it takes, the baseline, and waits until that is shown. */
void gms_gui_compare_with(GmsSession *session, GmsProfile *profile);
/* As gms_test_function(), in the session's profile. */
guint32 gms_gui_function(GmsSession *session, const char *name);
/* The short name of the selected function, or "". */
const char *gms_gui_selected(GmsSession *session);

/* A GmsView of type on session, shown alone in a window. Close it with gms_gui_close(). */
gpointer gms_gui_show(GType type, GmsSession *session, int width, int height);
/* The same for a view that is made already. */
gpointer gms_gui_show_view(gpointer view, int width, int height);
void gms_gui_close(gpointer widget);

/* The first widget at or below root with this type, template id or name; else NULL. */
gpointer gms_gui_find_type(gpointer root, GType type);
gpointer gms_gui_find_id(gpointer root, const char *id);
gpointer gms_gui_find_name(gpointer root, const char *name);
/* The first mapped label or inscription at or below root whose text contains text; else NULL. */
GtkWidget *gms_gui_find_text(gpointer root, const char *text);

/* Emits a signal on the first of widget's event controllers that has the type. */
void gms_gui_send(gpointer widget, GType type, const char *signal, ...);
/* Gives keys such as "<Shift>Down" to widget's own controllers, of which one must take them. */
void gms_gui_press(gpointer widget, const char *accelerator);
/* What this process last copied, or NULL. */
char *gms_gui_clipboard_text(gpointer widget);
/* The "busy" property. */
gboolean gms_gui_is_busy(gpointer object);

void gms_gui_set_dark(gboolean dark);
/* Saves the look of widget's window as $GMS_SHOTS/NAME.png, if that variable is set. */
void gms_gui_shoot(gpointer widget, const char *name);
