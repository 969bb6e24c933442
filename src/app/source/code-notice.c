#include "app/source/code-notice.h"

struct _GmsCodeNotice {
    GtkBox parent_instance;

    GtkLabel *label;
};

G_DEFINE_FINAL_TYPE(GmsCodeNotice, gms_code_notice, GTK_TYPE_BOX)

static void gms_code_notice_class_init(GmsCodeNoticeClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "codenotice");
}

static void gms_code_notice_init(GmsCodeNotice *self)
{
    self->label = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                               "xalign", 0.0, "hexpand", TRUE, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
}

GmsCodeNotice *gms_code_notice_new(const char *icon, GtkWidget *control)
{
    GtkBox *box = g_object_new(GMS_TYPE_CODE_NOTICE, "spacing", 8, "visible", FALSE, NULL);

    gtk_box_prepend(box, g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "accessible-role",
                                      GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    if (control) {
        gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
        gtk_box_append(box, control);
    }
    return GMS_CODE_NOTICE(box);
}

void gms_code_notice_set_text(GmsCodeNotice *self, const char *text)
{
    gtk_label_set_text(self->label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}
