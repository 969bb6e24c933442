#pragma once

#include <glib.h>

/* Matches the start of text, and returns what follows the match and its spaces; else NULL. text
 * may be NULL, so that calls can be chained. Case is ignored, and a space in pattern stands for any
 * number of spaces and tabs, or none. A number must be whole: "12x" and "1.2.3" are no match.
 *
 *   %u  guint32 *   a decimal integer, below G_MAXUINT32
 *   %x  guint64 *   a hexadecimal one, with or without 0x
 *   %f  double *    not negative, with a decimal point or a decimal comma, perhaps an exponent
 */
const char *gms_scan(const char *text, const char *pattern, ...);

/* Whether a match reached the end of the text. */
static inline gboolean gms_scan_ended(const char *rest)
{
    return rest && !*rest;
}

/* Where in text a pattern without numbers first matches, or NULL. */
const char *gms_scan_find(const char *text, const char *pattern);
/* What follows the first word of text and the spaces after it. */
const char *gms_scan_skip_word(const char *text);
/* A copy of the text from start to end (NULL for all), with single spaces and none at its ends. */
char *gms_scan_copy(const char *start, const char *end);
