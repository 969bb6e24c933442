#pragma once

#include <adwaita.h>

/* A message that floats over a window's content. Texts are never markup.
 *
 * It stands in for AdwToastOverlay, which in libadwaita 1.2 uses freed memory when a toast goes
 * before it has finished coming, and aborts when one comes back before it has finished going. */
#define GMS_TYPE_TOAST (gms_toast_get_type())
G_DECLARE_FINAL_TYPE(GmsToast, gms_toast, GMS, TOAST, AdwBin)

/* Shows text for a few seconds, in front of any offer. */
void gms_toast_tell(GmsToast *self, const char *text);
/* Shows text with a button for an action, in place of any other offer, until it is answered.
 * target may be NULL, or floating. */
void gms_toast_offer(GmsToast *self, const char *text, const char *button, const char *action,
                     GVariant *target);
/* Has the offer go by itself. */
void gms_toast_limit_offer(GmsToast *self, guint seconds);
void gms_toast_withdraw_offer(GmsToast *self);
