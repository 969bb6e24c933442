#pragma once

#include <gtksourceview/gtksource.h>

#include "app/source/page.h"

/* A page's text in a source buffer, with its language and colours. */

GtkSourceBuffer *gms_page_buffer_new(void);
/* Follows the present light, dark or high-contrast style, and whether colours are safe. */
void gms_page_buffer_update_style(GtkSourceBuffer *buffer);

/* How much of a page is in its buffer. */
typedef struct {
    gsize bytes;
    guint spans;
} GmsFilled;

/* Puts in as much more as takes a few milliseconds, and returns whether that was the last. */
gboolean gms_page_buffer_fill(GtkSourceBuffer *buffer, const GmsCodePage *page, GmsFilled *filled);
