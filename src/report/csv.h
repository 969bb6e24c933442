#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes RFC 4180 rows, with "\n" line ends and decimal points in every locale:
 * GmsCsv csv = {.stream = stream}; */
typedef struct {
    FILE *stream;
    gboolean in_row;
} GmsCsv;

/* text may be NULL or come straight from a file. What a spreadsheet would take for a formula gets
 * an apostrophe in front. */
void gms_csv_text(GmsCsv *csv, const char *text);
/* NAN stands for "unknown", and gives an empty field. */
void gms_csv_number(GmsCsv *csv, double value);
void gms_csv_end_row(GmsCsv *csv);
