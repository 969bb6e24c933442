#pragma once

#include "model/tally.h"
#include "report/cutoff.h"
#include "report/records.h"
#include "report/text-table.h"

/* Where a report goes, in what form, and how much of it. */
typedef struct {
    GmsTerminal terminal; /* its stream takes every format */
    GmsFormat format;
    GmsCutoff cutoff;
    gboolean has_cutoff; /* the user gave one, even if it is "all" */
    gboolean full_names;
    const GmsProgress *progress;
} GmsDocument;

/* For one list. Unless the user said otherwise, text has usual_rows and the others are whole. */
GmsCutter gms_document_cutter(const GmsDocument *document, guint usual_rows);
/* How many of count rows to print, in a list to which only --top applies. */
guint gms_document_count_rows(const GmsDocument *document, guint usual_rows, guint count);
const char *gms_document_name(const GmsDocument *document, const GmsProfile *profile,
                              guint32 function);

/* A line of the form "subject · facts". */
void gms_document_print_facts(const GmsDocument *document, GmsStyle style, const char *subject,
                              const char *facts);
/* "heat · 8.77 s sampled inside this executable · 877 samples · sum of 8 ranks" */
void gms_document_print_title(const GmsDocument *document, const GmsTally *tally);
/* The same as fields of a JSON object. */
void gms_document_write_title(GmsJson *json, const GmsTally *tally);
/* The last of those fields, which say what the numbers are. */
void gms_document_write_method(GmsJson *json, const GmsTally *tally);
/* "12 more are not shown", unless all count rows of a list were taken. */
void gms_document_print_rest(const GmsDocument *document, guint taken, guint count);
/* Says what to do if the executable has no lines. */
void gms_document_explain_no_lines(const GmsDocument *document, const GmsProfile *profile);
