#pragma once

#include "model/notice.h"
#include "model/tally.h"
#include "report/csv.h"
#include "report/json.h"

/* Lists of records for scripts, written once for both JSON and CSV. A JSON document holds any
 * number of lists, and fields of its own that go through .json; a CSV file holds one list. */

typedef enum { GMS_FORMAT_TEXT, GMS_FORMAT_JSON, GMS_FORMAT_CSV } GmsFormat;

/* The file of samples that have no line; their line is 0. */
#define GMS_UNKNOWN_FILE "??"

typedef struct {
    gboolean is_json;
    GmsJson json;
    GmsCsv csv;
    GStrv fields;
    guint next_field;
} GmsRecords;

GmsRecords gms_records_begin(FILE *stream, GmsFormat format);
/* notices, of GmsNotice, close a JSON document. */
void gms_records_end(GmsRecords *records, const GPtrArray *notices);

/* fields are separated by spaces. Values follow in their order, and the last one ends a record. */
void gms_records_begin_list(GmsRecords *records, const char *key, const char *fields);
void gms_records_end_list(GmsRecords *records);

/* NULL and NAN stand for "unknown". */
void gms_records_text(GmsRecords *records, const char *text);
void gms_records_number(GmsRecords *records, double value);
void gms_records_boolean(GmsRecords *records, gboolean value);
/* CSV joins them with spaces. */
void gms_records_texts(GmsRecords *records, const char *const *texts);
/* As a text in hex, since JSON's numbers have only 53 bits. */
void gms_records_address(GmsRecords *records, guint64 address);
/* Two fields: file and line. */
void gms_records_place(GmsRecords *records, GmsPlace place);
/* Two fields: the least and the most that cost can be. */
void gms_records_range(GmsRecords *records, double cost, GmsRange range);
/* A count of calls in which 0 means unknown. */
void gms_records_calls(GmsRecords *records, double calls);
/* The name of a function, which may be GMS_NONE. */
void gms_records_function(GmsRecords *records, const GmsProfile *profile, guint32 function);
/* The rank number at an index in the profile's ranks, which may be GMS_NONE. */
void gms_records_rank(GmsRecords *records, const GmsProfile *profile, guint32 index);
