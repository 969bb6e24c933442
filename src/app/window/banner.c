#include "app/window/banner.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "model/diff/diff.h"
#include "model/notice.h"
#include "model/ranks/spread.h"

/* Thousands of bad files make thousands of notices. */
#define MOST_ROWS 50

typedef enum { TOPIC_NOTHING, TOPIC_COMPARISON, TOPIC_RANK, TOPIC_NOTICE } Topic;

struct _GmsBanner {
    GmsView parent_instance;

    Topic topic;
    guint32 function; /* that the line speaks of, or GMS_NONE */

    GtkWidget *line, *show, *comparing;
    GtkImage *icon, *counter_icon;
    GtkLabel *headline, *count;
    GtkMenuButton *counter;
    GtkBox *notices;
};

G_DEFINE_FINAL_TYPE(GmsBanner, gms_banner, GMS_TYPE_VIEW)

static void set_level_icon(GtkImage *image, GmsNoticeLevel level)
{
    gboolean warning = level == GMS_NOTICE_WARNING;

    gtk_image_set_from_icon_name(image, warning ? "dialog-warning-symbolic"
                                                : "dialog-information-symbolic");
    gtk_widget_set_css_classes(GTK_WIDGET(image),
                               (const char *[]){warning ? "warning" : "accent", NULL});
}

static GtkWidget *make_paragraph(const char *text, const char *style)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "width-chars", 44, "max-width-chars", 44, NULL);

    if (style)
        gtk_widget_add_css_class(label, style);
    return label;
}

static GtkWidget *make_notice_row(const GmsNotice *notice)
{
    GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));
    GtkBox *texts = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 3));
    GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "margin-top", 2,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

    set_level_icon(GTK_IMAGE(icon), notice->level);
    gtk_box_append(texts, make_paragraph(notice->cause, NULL));
    gtk_box_append(texts, make_paragraph(notice->cure, "dim-label"));
    gtk_box_append(row, icon);
    gtk_box_append(row, GTK_WIDGET(texts));
    return GTK_WIDGET(row);
}

static void fill_notices(GmsBanner *self)
{
    const GPtrArray *notices = gms_view_get_analysis(self)->notices;

    gms_widget_remove_children(self->notices);
    for (guint i = 0; i < MIN(notices->len, MOST_ROWS); i++)
        gtk_box_append(self->notices, make_notice_row(notices->pdata[i]));
    if (notices->len > MOST_ROWS) {
        guint rest = notices->len - MOST_ROWS;
        g_autofree char *text = g_strdup_printf(
            ngettext("%s more notice is not listed.", "%s more notices are not listed.", rest),
            gms_format_count(rest).text);

        gtk_box_append(self->notices, make_paragraph(text, "dim-label"));
    }
}

static void update_counter(GmsBanner *self, const GPtrArray *notices)
{
    g_autofree char *text = g_strdup_printf(ngettext("%s notice", "%s notices", notices->len),
                                            gms_format_count(notices->len).text);

    gtk_menu_button_popdown(self->counter);
    gtk_widget_set_visible(GTK_WIDGET(self->counter), notices->len > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->counter_icon), self->topic != TOPIC_NOTICE);
    gtk_label_set_text(self->count, text);
    if (notices->len > 0)
        set_level_icon(self->counter_icon, ((const GmsNotice *)notices->pdata[0])->level);
}

static gboolean shows_slow_rank(GmsBanner *self)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    const GmsRankSet *shown = analysis->scope->query.ranks;

    return self->topic == TOPIC_RANK && shown->count == 1 &&
           gms_rank_set_first(shown) == analysis->spread->headline_index;
}

static void on_show(GmsBanner *self)
{
    GmsSession *session = gms_view_get_session(self);
    const GmsSpread *spread = gms_view_get_analysis(self)->spread;

    if (shows_slow_rank(self)) {
        gms_choice_show(session, NULL);
        return;
    }
    if (self->function != GMS_NONE)
        gms_session_select_function(session, self->function);
    if (self->topic == TOPIC_RANK) {
        if (spread->headline_index != GMS_NONE)
            gms_choice_show_one(session, spread->headline_index);
        gms_session_request(session, GMS_REQUEST_SHOW_RANKS);
    } else if (self->topic == TOPIC_NOTICE) {
        gtk_menu_button_popup(self->counter);
    }
}

static void say(GmsBanner *self, Topic topic, const char *text, const char *more, guint32 function)
{
    g_autofree char *tooltip = g_strjoin(" ", text, more, NULL);

    self->topic = topic;
    self->function = function;
    gtk_label_set_text(self->headline, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->headline), tooltip);
    /* A label that merely changes is not read out. */
    gms_widget_set_description(self->show, text);
    gms_widget_set_description(gtk_widget_get_root(GTK_WIDGET(self)), text);
}

/* Under these notices, the ranks' times are not what they seem. */
static gboolean doubts_ranks(const GPtrArray *notices)
{
    return gms_notices_find(notices, "mismatch") || gms_notices_find(notices, "forked") ||
           gms_notices_find(notices, "several-jobs");
}

static void gms_banner_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsBanner *self = GMS_BANNER(view);
    const GmsDiff *diff = analysis->diff;
    const GmsSpread *spread = analysis->spread;

    set_level_icon(self->icon, GMS_NOTICE_INFO);
    if (diff) {
        say(self, TOPIC_COMPARISON, diff->headline, diff->method,
            diff->n_significant > 0 ? diff->rows[0].after : GMS_NONE);
        gtk_image_set_from_icon_name(self->icon, "view-dual-symbolic");
    } else if (spread && spread->headline && !doubts_ranks(analysis->notices)) {
        say(self, TOPIC_RANK, spread->headline, NULL, spread->headline_function);
    } else if (analysis->notices->len > 0) {
        const GmsNotice *notice = analysis->notices->pdata[0];

        say(self, TOPIC_NOTICE, notice->cause, notice->cure, notice->function);
        set_level_icon(self->icon, notice->level);
    } else {
        say(self, TOPIC_NOTHING, "", NULL, GMS_NONE);
    }
    gtk_widget_set_visible(self->line, self->topic != TOPIC_NOTHING);
    gtk_widget_set_visible(self->comparing, diff != NULL);
    update_counter(self, analysis->notices);
}

/* The button offers only what is not shown already. */
static void gms_banner_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsBanner *self = GMS_BANNER(view);

    /* Translators: a verb; goes to what the line beside it speaks of. */
    gtk_button_set_label(GTK_BUTTON(self->show),
                         shows_slow_rank(self) ? _("Show All Ranks") : _("Show"));
    gtk_widget_set_visible(
        self->show, self->topic == TOPIC_RANK ||
                        (self->function != GMS_NONE && self->function != selection->function));
}

static void gms_banner_class_init(GmsBannerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    GMS_VIEW_CLASS(class)->analysis_changed = gms_banner_analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = gms_banner_selection_changed;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/banner.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, line);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, icon);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, headline);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, show);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, comparing);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, counter);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, counter_icon);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, count);
    gtk_widget_class_bind_template_child(widget_class, GmsBanner, notices);
    gtk_widget_class_bind_template_callback(widget_class, on_show);
    gtk_widget_class_bind_template_callback(widget_class, fill_notices);
}

static void gms_banner_init(GmsBanner *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
