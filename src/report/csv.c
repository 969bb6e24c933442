#include "report/csv.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define DECIMALS 9

static void begin_field(GmsCsv *csv)
{
    if (csv->in_row)
        putc(',', csv->stream);
    csv->in_row = TRUE;
}

static gboolean looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];

    return first && strchr("=+-@", first);
}

void gms_csv_text(GmsCsv *csv, const char *text)
{
    g_autofree char *clean = gms_text_clean(text ? text : "");
    /* Where the comma is decimal, spreadsheets split at semicolons. */
    gboolean quoted = strpbrk(clean, ",;\"") != NULL;

    begin_field(csv);
    if (quoted)
        putc('"', csv->stream);
    if (looks_like_formula(clean))
        putc('\'', csv->stream);
    for (const char *at = clean; *at; at++) {
        if (*at == '"')
            putc('"', csv->stream);
        putc(*at, csv->stream);
    }
    if (quoted)
        putc('"', csv->stream);
}

void gms_csv_number(GmsCsv *csv, double value)
{
    begin_field(csv);
    if (isfinite(value))
        fputs(gms_format_plain(value, DECIMALS).text, csv->stream);
}

void gms_csv_end_row(GmsCsv *csv)
{
    putc('\n', csv->stream);
    csv->in_row = FALSE;
}
