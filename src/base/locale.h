#pragma once

/* Adopts the user's locale, and finds the translations: in $GMONSCOPE_LOCALEDIR, or installed. */
void gms_locale_init(void);
