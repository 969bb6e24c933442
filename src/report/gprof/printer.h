#pragma once

#include <glib.h>
#include <stdio.h>

/* Fixed-width fields for reports of a million lines, on which printf would be most of the time. */
typedef struct {
    FILE *stream;
    GString *buffer;
    gboolean has_page;
} GmsPrinter;

GmsPrinter gms_printer_begin(FILE *stream);
void gms_printer_end(GmsPrinter *printer);

/* Those that return a number return the bytes written. A negative width aligns to the left. */
guint gms_printer_text(GmsPrinter *printer, const char *text);
void gms_printer_spaces(GmsPrinter *printer, int count);
guint gms_printer_whole(GmsPrinter *printer, int width, guint64 value);
/* value is not negative, and decimals is 1 or 2. */
void gms_printer_fixed(GmsPrinter *printer, int width, int decimals, double value);
guint gms_printer_format(GmsPrinter *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gms_printer_end_line(GmsPrinter *printer);
/* Writes a form feed, except before the first page. */
void gms_printer_begin_page(GmsPrinter *printer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsPrinter, gms_printer_end)
