#include "app/widgets/toast.h"

#define MESSAGE_SECONDS 4

typedef struct {
    char *text; /* NULL if there is none */
    guint timeout;
} Message;

struct _GmsToast {
    AdwBin parent_instance;

    GtkLabel *label;
    GtkButton *button;

    Message told, offer;
    const char *action;
    GVariant *target;
};

G_DEFINE_FINAL_TYPE(GmsToast, gms_toast, ADW_TYPE_BIN)

static void set_message(GmsToast *self, Message *message, const char *text)
{
    g_clear_handle_id(&message->timeout, g_source_remove);
    g_free(message->text);
    message->text = g_strdup(text);

    const char *shown = self->told.text ? self->told.text : self->offer.text;
    gtk_label_set_text(self->label, shown ? shown : "");
    gtk_widget_set_visible(GTK_WIDGET(self->button), !self->told.text);
    gtk_widget_set_visible(GTK_WIDGET(self), shown != NULL);
}

static void end_telling(gpointer toast)
{
    set_message(toast, &GMS_TOAST(toast)->told, NULL);
}

void gms_toast_tell(GmsToast *self, const char *text)
{
    set_message(self, &self->told, text);
    self->told.timeout = g_timeout_add_once(MESSAGE_SECONDS * 1000, end_telling, self);
}

void gms_toast_offer(GmsToast *self, const char *text, const char *button, const char *action,
                     GVariant *target)
{
    self->action = g_intern_string(action);
    g_clear_pointer(&self->target, g_variant_unref);
    self->target = target ? g_variant_ref_sink(target) : NULL;
    gtk_button_set_label(self->button, button);
    end_telling(self);
    set_message(self, &self->offer, text);
}

void gms_toast_withdraw_offer(GmsToast *self)
{
    set_message(self, &self->offer, NULL);
}

void gms_toast_limit_offer(GmsToast *self, guint seconds)
{
    self->offer.timeout =
        g_timeout_add_once(seconds * 1000, (GSourceOnceFunc)gms_toast_withdraw_offer, self);
}

static void on_accepted(GmsToast *self)
{
    gms_toast_withdraw_offer(self);
    gtk_widget_activate_action_variant(GTK_WIDGET(self), self->action, self->target);
}

static void on_dismissed(GmsToast *self)
{
    set_message(self, self->told.text ? &self->told : &self->offer, NULL);
}

static void gms_toast_dispose(GObject *object)
{
    GmsToast *self = GMS_TOAST(object);

    g_clear_handle_id(&self->told.timeout, g_source_remove);
    g_clear_handle_id(&self->offer.timeout, g_source_remove);
    g_clear_pointer(&self->told.text, g_free);
    g_clear_pointer(&self->offer.text, g_free);
    g_clear_pointer(&self->target, g_variant_unref);
    G_OBJECT_CLASS(gms_toast_parent_class)->dispose(object);
}

static void gms_toast_class_init(GmsToastClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_toast_dispose;
    gtk_widget_class_set_css_name(widget_class, "toast");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/toast.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsToast, label);
    gtk_widget_class_bind_template_child(widget_class, GmsToast, button);
    gtk_widget_class_bind_template_callback(widget_class, on_accepted);
    gtk_widget_class_bind_template_callback(widget_class, on_dismissed);
}

static void gms_toast_init(GmsToast *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
