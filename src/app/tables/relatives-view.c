#include "app/tables/relatives-view.h"

#include <glib/gi18n.h>

#include "app/tables/tables.h"
#include "model/labels.h"

/* In characters, in the title. */
#define LONGEST_NAME 46
/* Fewer rows than this are taken in at a glance. */
#define ROWS_WORTH_SEARCHING 8

struct _GmsRelativesView {
    GmsView parent_instance;

    GtkLabel *title;
    GtkWidget *search, *tables, *nothing;
    GtkToggleButton *search_button;
    GmsTable *callers, *callees;

    guint32 subject;
    gconstpointer profile; /* the one that subject is of; only compared */
};

G_DEFINE_FINAL_TYPE(GmsRelativesView, gms_relatives_view, GMS_TYPE_VIEW)

static guint32 count_arcs(const GmsProfile *profile, guint32 function)
{
    if (function == GMS_NONE)
        return 0;
    return profile->first_arc_to[function + 1] - profile->first_arc_to[function] +
           profile->first_arc_from[function + 1] - profile->first_arc_from[function];
}

static void show_subject(GmsRelativesView *self, const GmsProfile *profile, guint32 subject)
{
    self->profile = profile;
    self->subject = subject;
    gms_table_set_subject(self->callers, subject);
    gms_table_set_subject(self->callees, subject);
    gtk_widget_set_visible(self->tables, subject != GMS_NONE);
    gtk_widget_set_visible(self->nothing, subject == GMS_NONE);
    gtk_widget_set_visible(GTK_WIDGET(self->search_button),
                           gtk_toggle_button_get_active(self->search_button) ||
                               count_arcs(profile, subject) >= ROWS_WORTH_SEARCHING);

    if (subject == GMS_NONE) {
        gtk_label_set_text(self->title, _("Callers and callees"));
        return;
    }

    const char *short_name = gms_profile_function_label(profile, subject);
    g_autofree char *fitted = gms_fit_name_in_chars(short_name, LONGEST_NAME);
    /* Translators: %s is a function's name. The text is markup. */
    g_autofree char *title = g_markup_printf_escaped(_("Callers and callees of <b>%s</b>"), fitted);
    gtk_label_set_markup(self->title, title);
}

static void gms_relatives_view_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsRelativesView *self = GMS_RELATIVES_VIEW(view);
    const GmsProfile *profile = gms_view_get_analysis(view)->scope->profile;
    /* Picking one of the callees selects that arc, and must not take the list away. */
    gboolean stays = selection->function == self->subject ||
                     (selection->kind == GMS_SELECTED_ARC && selection->caller == self->subject);

    if (profile != self->profile || !stays)
        show_subject(self, profile, selection->function);
}

static void on_search_toggled(GmsRelativesView *self)
{
    gboolean searching = gtk_toggle_button_get_active(self->search_button);

    gtk_widget_set_visible(self->search, searching);
    if (searching)
        gtk_widget_grab_focus(self->search);
    else
        gtk_editable_set_text(GTK_EDITABLE(self->search), "");
}

static void on_search_stopped(GmsRelativesView *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->search_button));
    gtk_toggle_button_set_active(self->search_button, FALSE);
}

static void gms_relatives_view_class_init(GmsRelativesViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    GMS_VIEW_CLASS(class)->selection_changed = gms_relatives_view_selection_changed;

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/relatives-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsRelativesView, title);
    gtk_widget_class_bind_template_child(widget_class, GmsRelativesView, search);
    gtk_widget_class_bind_template_child(widget_class, GmsRelativesView, search_button);
    gtk_widget_class_bind_template_child(widget_class, GmsRelativesView, tables);
    gtk_widget_class_bind_template_child(widget_class, GmsRelativesView, nothing);
    gtk_widget_class_bind_template_callback(widget_class, on_search_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
}

static GmsTable *add_table(GmsRelativesView *self, const GmsTableKind *kind)
{
    GmsTable *table = gms_table_new(kind, NULL);

    g_object_bind_property(self, "session", table, "session", G_BINDING_DEFAULT);
    g_object_bind_property(self->search, "text", table, "search", G_BINDING_DEFAULT);
    gtk_box_append(GTK_BOX(self->tables), GTK_WIDGET(table));
    return table;
}

static void gms_relatives_view_init(GmsRelativesView *self)
{
    self->subject = GMS_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
    self->callers = add_table(self, &gms_callers_table);
    gtk_widget_set_vexpand(GTK_WIDGET(self->callers), FALSE);
    gtk_box_append(GTK_BOX(self->tables), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    self->callees = add_table(self, &gms_callees_table);
}
