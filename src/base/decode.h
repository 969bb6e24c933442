#pragma once

#include <glib.h>

/* Bytes to text, for every text file that is read. ICU tells the encoding and converts it. */

/* Valid UTF-8 without a byte order mark; what cannot be converted becomes U+FFFD. Line ends and
 * NULs stay as they are. It is empty if no encoding fits, or past 682 MiB, which is ICU's most. */
GString *gms_decode(const void *data, gsize size);

/* Whether data starts as text does. */
gboolean gms_is_text(const void *data, gsize size);
