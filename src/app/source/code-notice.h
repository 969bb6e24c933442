#pragma once

#include <gtk/gtk.h>

/* A line above the code that says something of it. It is hidden while it has no text. */
#define GMS_TYPE_CODE_NOTICE (gms_code_notice_get_type())
G_DECLARE_FINAL_TYPE(GmsCodeNotice, gms_code_notice, GMS, CODE_NOTICE, GtkBox)

/* control may be NULL. */
GmsCodeNotice *gms_code_notice_new(const char *icon, GtkWidget *control);
/* text may be NULL. */
void gms_code_notice_set_text(GmsCodeNotice *self, const char *text);
