#include "report/records.h"

#include <math.h>

#include "model/range.h"

#define SCHEMA 1

GmsRecords gms_records_begin(FILE *stream, GmsFormat format)
{
    GmsRecords records = {
        .is_json = format == GMS_FORMAT_JSON,
        .json = {.stream = stream},
        .csv = {.stream = stream},
    };

    if (records.is_json) {
        gms_json_begin_object(&records.json, NULL);
        gms_json_number(&records.json, "schema", SCHEMA);
    }
    return records;
}

void gms_records_end(GmsRecords *records, const GPtrArray *notices)
{
    if (!records->is_json)
        return;

    gms_records_begin_list(records, "notices", "id level text cause cure");
    for (guint i = 0; i < notices->len; i++) {
        const GmsNotice *notice = notices->pdata[i];
        g_autofree char *text = gms_notice_to_text(notice);

        gms_records_text(records, notice->id);
        gms_records_text(records, notice->level == GMS_NOTICE_WARNING ? "warning" : "info");
        gms_records_text(records, text);
        gms_records_text(records, notice->cause);
        gms_records_text(records, notice->cure);
    }
    gms_records_end_list(records);
    gms_json_end_object(&records->json);
}

void gms_records_begin_list(GmsRecords *records, const char *key, const char *fields)
{
    records->fields = g_strsplit(fields, " ", -1);
    if (records->is_json) {
        gms_json_begin_array(&records->json, key);
        return;
    }
    for (char **field = records->fields; *field; field++)
        gms_csv_text(&records->csv, *field);
    gms_csv_end_row(&records->csv);
}

void gms_records_end_list(GmsRecords *records)
{
    g_assert(records->next_field == 0);
    g_clear_pointer(&records->fields, g_strfreev);
    if (records->is_json)
        gms_json_end_array(&records->json);
}

/* The key of the next JSON value. */
static const char *begin_field(GmsRecords *records)
{
    if (records->next_field == 0)
        gms_json_begin_object(&records->json, NULL);
    return records->fields[records->next_field];
}

static void end_field(GmsRecords *records)
{
    if (records->fields[++records->next_field])
        return;
    records->next_field = 0;
    if (records->is_json)
        gms_json_end_object(&records->json);
    else
        gms_csv_end_row(&records->csv);
}

void gms_records_text(GmsRecords *records, const char *text)
{
    if (records->is_json)
        gms_json_text(&records->json, begin_field(records), text);
    else
        gms_csv_text(&records->csv, text);
    end_field(records);
}

void gms_records_number(GmsRecords *records, double value)
{
    if (records->is_json)
        gms_json_number(&records->json, begin_field(records), value);
    else
        gms_csv_number(&records->csv, value);
    end_field(records);
}

void gms_records_boolean(GmsRecords *records, gboolean value)
{
    if (records->is_json)
        gms_json_boolean(&records->json, begin_field(records), value);
    else
        gms_csv_text(&records->csv, value ? "true" : "false");
    end_field(records);
}

void gms_records_texts(GmsRecords *records, const char *const *texts)
{
    if (records->is_json) {
        gms_json_texts(&records->json, begin_field(records), texts);
    } else {
        g_autofree char *joined = g_strjoinv(" ", (GStrv)texts);
        gms_csv_text(&records->csv, joined);
    }
    end_field(records);
}

void gms_records_address(GmsRecords *records, guint64 address)
{
    char text[24];

    g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", address);
    gms_records_text(records, text);
}

void gms_records_place(GmsRecords *records, GmsPlace place)
{
    gms_records_text(records, place.file ? place.file : GMS_UNKNOWN_FILE);
    gms_records_number(records, place.file ? place.line : 0);
}

void gms_records_range(GmsRecords *records, double cost, GmsRange range)
{
    GmsRange ends = gms_range_ends(cost, range);

    gms_records_number(records, ends.min);
    gms_records_number(records, ends.max);
}

void gms_records_calls(GmsRecords *records, double calls)
{
    gms_records_number(records, calls > 0 ? calls : NAN);
}

void gms_records_function(GmsRecords *records, const GmsProfile *profile, guint32 function)
{
    gms_records_text(records,
                     function == GMS_NONE ? NULL : gms_profile_function_name(profile, function));
}

void gms_records_rank(GmsRecords *records, const GmsProfile *profile, guint32 index)
{
    gms_records_number(records, index == GMS_NONE ? NAN : (double)profile->ranks[index].number);
}
