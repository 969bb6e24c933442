#include "app/advice/advice-view.h"

#include <glib/gi18n.h>

#include "app/advice/finding-row.h"
#include "app/choice.h"
#include "base/text.h"

/* Thousands of damaged files make as many notices, and rows are dear. */
#define MOST_ROWS 100

struct _GmsAdviceView {
    GmsView parent_instance;

    GtkStack *pages;
    GtkListBox *list;
    GtkLabel *more;

    char *chosen_title; /* of the last activated finding, which keeps the focus in a new list */
};

G_DEFINE_FINAL_TYPE(GmsAdviceView, gms_advice_view, GMS_TYPE_VIEW)

static void gms_advice_view_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsAdviceView *self = GMS_ADVICE_VIEW(view);
    const GPtrArray *advice = analysis->advice;
    guint count = MIN(advice->len, MOST_ROWS);
    gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->list)) != NULL;
    GtkWidget *to_focus = NULL;

    gms_widget_remove_children(self->list);
    for (guint i = 0; i < count; i++) {
        const GmsFinding *finding = advice->pdata[i];
        GtkWidget *row = gms_finding_row_new(finding);
        gtk_list_box_append(self->list, row);
        if (i == 0 || g_strcmp0(finding->title, self->chosen_title) == 0)
            to_focus = row;
    }
    if (had_focus && to_focus)
        gtk_widget_grab_focus(to_focus);

    guint unlisted = advice->len - count;
    g_autofree char *more = g_strdup_printf(
        ngettext("%s more notice is not listed.", "%s more notices are not listed.", unlisted),
        gms_format_count(unlisted).text);
    gtk_label_set_text(self->more, more);
    gtk_widget_set_visible(GTK_WIDGET(self->more), unlisted > 0);
    gtk_stack_set_visible_child_name(self->pages, count > 0 ? "findings" : "empty");
}

static void on_row_activated(GmsAdviceView *self, GtkListBoxRow *row)
{
    GmsSession *session = gms_view_get_session(self);
    const GPtrArray *advice = gms_view_get_analysis(self)->advice;
    const GmsFinding *finding = advice->pdata[gtk_list_box_row_get_index(row)];

    g_free(self->chosen_title);
    self->chosen_title = g_strdup(finding->title);
    if (finding->place.file)
        gms_session_select_line(session, finding->place, finding->function);
    else if (finding->function != GMS_NONE)
        gms_session_select_function(session, finding->function);

    if (finding->index != GMS_NONE) {
        gms_choice_show_one(session, finding->index);
        gms_session_request(session, GMS_REQUEST_SHOW_RANKS);
    } else {
        gms_session_request(session, GMS_REQUEST_SHOW_SOURCE);
    }
}

static void gms_advice_view_finalize(GObject *object)
{
    g_free(GMS_ADVICE_VIEW(object)->chosen_title);
    G_OBJECT_CLASS(gms_advice_view_parent_class)->finalize(object);
}

static void gms_advice_view_class_init(GmsAdviceViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_advice_view_finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = gms_advice_view_analysis_changed;
    gtk_widget_class_set_css_name(widget_class, "adviceview");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/advice-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsAdviceView, pages);
    gtk_widget_class_bind_template_child(widget_class, GmsAdviceView, list);
    gtk_widget_class_bind_template_child(widget_class, GmsAdviceView, more);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void gms_advice_view_init(GmsAdviceView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
