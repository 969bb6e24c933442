#include "app/dialogs.h"

#include <glib/gi18n.h>

AdwMessageDialog *gms_dialog_new(GtkWindow *parent, const char *heading, const char *body,
                                 const char *close_label)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, body));

    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    adw_message_dialog_add_response(dialog, "close", close_label);
    adw_message_dialog_set_default_response(dialog, "close");
    return dialog;
}

void gms_dialog_show_error(GtkWindow *parent, const char *heading, const GError *error)
{
    gtk_window_present(GTK_WINDOW(gms_dialog_new(parent, heading, error->message, _("_Close"))));
}

void gms_dialog_suggest(AdwMessageDialog *dialog, const char *response, const char *label)
{
    adw_message_dialog_add_response(dialog, response, label);
    adw_message_dialog_set_response_appearance(dialog, response, ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, response);
}

GtkEditable *gms_dialog_add_entry(AdwMessageDialog *dialog, const char *text,
                                  const char *placeholder)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "placeholder-text", placeholder,
                                    "activates-default", TRUE, NULL);

    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   adw_message_dialog_get_heading(dialog), -1);
    adw_message_dialog_set_extra_child(dialog, entry);
    gtk_widget_grab_focus(entry);
    return GTK_EDITABLE(entry);
}
