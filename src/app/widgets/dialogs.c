#include "app/widgets/dialogs.h"

#include <glib/gi18n.h>

#include "app/widgets/widgets.h"

AdwMessageDialog *gms_dialog_new(GtkWindow *parent, const char *heading, const char *body,
                                 const char *close_label)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, body));

    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    adw_message_dialog_add_response(dialog, "close", close_label);
    adw_message_dialog_set_default_response(dialog, "close");
    return dialog;
}

AdwMessageDialog *gms_dialog_new_for_error(GtkWindow *parent, const char *heading,
                                           const GError *error, const char *close_label)
{
    const char *message = error->message;
    const char *last = g_utf8_find_prev_char(message, message + strlen(message));
    /* Errors are worded for a terminal, where they end without a full stop. */
    g_autofree char *body =
        g_strconcat(message, last && g_unichar_isalnum(g_utf8_get_char(last)) ? "." : "", NULL);

    return gms_dialog_new(parent, heading, body, close_label);
}

void gms_dialog_show_error(GtkWindow *parent, const char *heading, const GError *error)
{
    gtk_window_present(GTK_WINDOW(gms_dialog_new_for_error(parent, heading, error, _("_Close"))));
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

    gms_widget_set_label(entry, adw_message_dialog_get_heading(dialog));
    adw_message_dialog_set_extra_child(dialog, entry);
    gtk_widget_grab_focus(entry);
    return GTK_EDITABLE(entry);
}
