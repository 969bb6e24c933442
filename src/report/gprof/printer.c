#include "report/gprof/printer.h"

#include <math.h>
#include <string.h>

#define BUFFER_BYTES (1 << 18)
#define MOST_DIGITS 24

GmsPrinter gms_printer_begin(FILE *stream)
{
    return (GmsPrinter){stream, g_string_sized_new(2 * BUFFER_BYTES), FALSE};
}

static void flush(GmsPrinter *printer)
{
    fwrite(printer->buffer->str, 1, printer->buffer->len, printer->stream);
    g_string_truncate(printer->buffer, 0);
}

void gms_printer_end(GmsPrinter *printer)
{
    flush(printer);
    g_string_free(printer->buffer, TRUE);
}

/* Room for count more bytes. The buffer is not kept terminated. */
static char *extend(GmsPrinter *printer, gsize count)
{
    GString *buffer = printer->buffer;

    if (buffer->len + count < buffer->allocated_len)
        buffer->len += count;
    else
        g_string_set_size(buffer, buffer->len + count);
    return buffer->str + buffer->len - count;
}

guint gms_printer_text(GmsPrinter *printer, const char *text)
{
    gsize length = strlen(text);

    memcpy(extend(printer, length), text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return length;
}

void gms_printer_spaces(GmsPrinter *printer, int count)
{
    if (count > 0)
        memset(extend(printer, count), ' ', count);
}

static guint put_number(GmsPrinter *printer, int width, int decimals, guint64 value)
{
    char digits[MOST_DIGITS];
    char *start = digits + sizeof digits;

    for (int place = 0; value > 0 || place <= decimals; place++, value /= 10) {
        if (place == decimals && place > 0)
            *--start = '.';
        *--start = '0' + value % 10;
    }

    int length = digits + sizeof digits - start;
    gms_printer_spaces(printer, width - length);
    memcpy(extend(printer, length), start, length);
    gms_printer_spaces(printer, -width - length);
    return MAX(length, ABS(width));
}

guint gms_printer_whole(GmsPrinter *printer, int width, guint64 value)
{
    return put_number(printer, width, 0, value);
}

void gms_printer_fixed(GmsPrinter *printer, int width, int decimals, double value)
{
    double scaled = value * (decimals == 1 ? 10 : 100);

    if (scaled >= 0 && scaled < 1e18)
        put_number(printer, width, decimals, llround(scaled));
    else
        gms_printer_format(printer, "%*.*f", width, decimals, value);
}

guint gms_printer_format(GmsPrinter *printer, const char *format, ...)
{
    gsize before = printer->buffer->len;
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(printer->buffer, format, arguments);
    va_end(arguments);
    return printer->buffer->len - before;
}

void gms_printer_end_line(GmsPrinter *printer)
{
    *extend(printer, 1) = '\n';
    if (printer->buffer->len >= BUFFER_BYTES)
        flush(printer);
}

void gms_printer_begin_page(GmsPrinter *printer)
{
    gms_printer_text(printer, printer->has_page ? "\f\n" : "");
    printer->has_page = TRUE;
}
