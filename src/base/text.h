#pragma once

#include <glib.h>

/* Valid UTF-8 without control or direction characters, which become U+FFFD. Every path and other
 * text from a file passes through this before it is shown; markup still needs escaping. */
char *gms_text_clean(const char *text);
gboolean gms_text_is_unsafe(gunichar c);
/* The same for the last part of a path, with either kind of slash. */
char *gms_text_file_name(const char *path);
/* g_intern_string(), behind a lock that ThreadSanitizer can see. */
const char *gms_text_intern(const char *text);

/* The last part of a path, with either kind of slash, as it is. */
const char *gms_path_tail(const char *path);
/* name as seen from folder, which may be NULL. Either may be a Windows path. */
char *gms_path_resolve(const char *folder, const char *name);

/* Appends a line, after a line end unless it is the first. */
void gms_text_add_line(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Orders runs of digits by value: "rank9" comes before "rank10". */
int gms_text_compare_natural(const char *a, const char *b);

/* A short text by value, so that `gms_format_seconds(1.5).text` can be an argument. */
typedef struct {
    char text[48];
} GmsShortText;

/* These are for people, and follow the locale. */
GmsShortText gms_format_seconds(double seconds);   /* "4.44 s"; "1.25 ms" when small */
GmsShortText gms_format_duration(double seconds);  /* three digits, from "92.5 ns" to "4.44 s" */
GmsShortText gms_format_percent(double fraction);  /* "50.6%"; "<0.1%" when small */
GmsShortText gms_format_count(double count);       /* "48,000"; a mean may be "0.5" */
GmsShortText gms_format_brief_count(double count); /* "48,000", "6.05 M" */

/* size, after the sign of value unless that is 0. */
GmsShortText gms_format_sign(double value, GmsShortText size);
/* "+12.5%" or "−3.1%". */
GmsShortText gms_format_percent_change(double fraction);

/* For files and scripts: always a decimal point, at most decimals digits after it, none trailing.
 */
GmsShortText gms_format_plain(double value, int decimals);

/* While one lives, this thread formats numbers as the C locale does, with the functions above too:
 * G_GNUC_UNUSED g_auto(GmsPlainNumbers) plain = gms_plain_numbers_begin(); */
typedef struct {
    gpointer previous, current;
} GmsPlainNumbers;

GmsPlainNumbers gms_plain_numbers_begin(void);
void gms_plain_numbers_end(GmsPlainNumbers *plain);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsPlainNumbers, gms_plain_numbers_end)
