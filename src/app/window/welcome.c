#include "app/window/welcome.h"

#include <glib/gi18n.h>

#include "app/opening/remembered.h"
#include "app/paths.h"
#include "app/view.h"
#include "base/text.h"

#define MOST_ROWS 4

struct _GmsWelcome {
    AdwBin parent_instance;

    GtkWidget *recent_group, *example;
    GtkListBox *recents;
};

G_DEFINE_FINAL_TYPE(GmsWelcome, gms_welcome, ADW_TYPE_BIN)

/* The folder of the bundled example, or NULL. */
static char *find_example(void)
{
    if (g_getenv("GMONSCOPE_EXAMPLE"))
        return g_strdup(g_getenv("GMONSCOPE_EXAMPLE"));

    g_autofree char *profile = gms_path_find_data("example/gmon.out.0");
    return profile ? g_path_get_dirname(profile) : NULL;
}

/* By the calendar, so that a time of day is always one of today. */
static char *describe_age(gint64 opened)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(opened);
    GDate then = {0}, today = {0};

    if (!time)
        return g_strdup("");
    g_date_set_time_t(&then, opened);
    g_date_set_time_t(&today, g_get_real_time() / G_USEC_PER_SEC);

    int days = g_date_days_between(&then, &today);
    if (days <= 0)
        /* Translators: a time of day, as for strftime(). xgettext:no-c-format */
        return g_date_time_format(time, _("%H:%M"));
    return g_strdup_printf(ngettext("%s day ago", "%s days ago", days),
                           gms_format_count(days).text);
}

static GtkWidget *make_row(const GmsRecent *recent)
{
    g_autofree char *age = describe_age(recent->opened);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    GtkBox *texts = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", recent->folder, NULL);

    gtk_box_append(texts, g_object_new(GTK_TYPE_LABEL, "label", recent->title, "xalign", 0.0,
                                       "max-width-chars", 24, "hexpand", TRUE, "ellipsize",
                                       PANGO_ELLIPSIZE_END, NULL));
    gtk_box_append(texts,
                   g_object_new(GTK_TYPE_LABEL, "label", recent->folder, "xalign", 0.0, "ellipsize",
                                PANGO_ELLIPSIZE_START, "max-width-chars", 30, "css-classes",
                                (const char *[]){"caption", "dim-label", NULL}, NULL));
    gtk_box_append(box, GTK_WIDGET(texts));
    gtk_box_append(box,
                   g_object_new(GTK_TYPE_LABEL, "label", age, "css-classes",
                                (const char *[]){"caption", "dim-label", "numeric", NULL}, NULL));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^aay", recent->paths);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-paths");
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   recent->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   recent->folder, -1);
    return row;
}

static void list_recents(GmsWelcome *self)
{
    g_autoptr(GPtrArray) recents = gms_recents_list();

    gms_widget_remove_children(self->recents);
    for (guint i = 0; i < MIN(recents->len, MOST_ROWS); i++)
        gtk_list_box_append(self->recents, make_row(recents->pdata[i]));
    gtk_widget_set_visible(self->recent_group, recents->len > 0);
}

static void gms_welcome_class_init(GmsWelcomeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/welcome.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsWelcome, recent_group);
    gtk_widget_class_bind_template_child(widget_class, GmsWelcome, recents);
    gtk_widget_class_bind_template_child(widget_class, GmsWelcome, example);
}

static void gms_welcome_init(GmsWelcome *self)
{
    g_autofree char *example = find_example();

    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_visible(self->example, example != NULL);
    if (example) {
        gtk_actionable_set_action_target(GTK_ACTIONABLE(self->example), "^aay",
                                         (const char *[]){example, NULL});
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->example), "win.open-paths");
    }
    g_signal_connect_object(gms_settings_get(), "changed::recent-profiles",
                            G_CALLBACK(list_recents), self, G_CONNECT_SWAPPED);
    list_recents(self);
}
