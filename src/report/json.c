#include "report/json.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define DECIMALS 9
/* Fields of the document and rows of its lists get a line each; what lies deeper stays on it. */
#define LINE_DEPTH 2

static void break_line(GmsJson *json)
{
    fputs_unlocked(json->depth == 0 ? "\n" : json->depth == 1 ? "\n  " : "\n    ", json->stream);
}

static void begin_value(GmsJson *json, const char *key)
{
    if (json->after_value)
        fputs_unlocked(json->depth > LINE_DEPTH ? ", " : ",", json->stream);
    if (json->depth > 0 && json->depth <= LINE_DEPTH)
        break_line(json);
    if (key) {
        putc_unlocked('"', json->stream);
        fputs_unlocked(key, json->stream);
        fputs_unlocked("\": ", json->stream);
    }
    json->after_value = TRUE;
}

static void open_bracket(GmsJson *json, const char *key, char bracket)
{
    begin_value(json, key);
    putc_unlocked(bracket, json->stream);
    json->depth++;
    json->after_value = FALSE;
}

static void close_bracket(GmsJson *json, char bracket)
{
    json->depth--;
    if (json->after_value && json->depth < LINE_DEPTH)
        break_line(json);
    putc_unlocked(bracket, json->stream);
    json->after_value = TRUE;
    if (json->depth == 0)
        break_line(json);
}

void gms_json_begin_object(GmsJson *json, const char *key)
{
    open_bracket(json, key, '{');
}

void gms_json_end_object(GmsJson *json)
{
    close_bracket(json, '}');
}

void gms_json_begin_array(GmsJson *json, const char *key)
{
    open_bracket(json, key, '[');
}

void gms_json_end_array(GmsJson *json)
{
    close_bracket(json, ']');
}

void gms_json_text(GmsJson *json, const char *key, const char *text)
{
    begin_value(json, key);
    if (!text) {
        fputs_unlocked("null", json->stream);
        return;
    }

    /* That leaves no control characters to escape. */
    g_autofree char *clean = gms_text_clean(text);
    putc_unlocked('"', json->stream);
    for (const char *at = clean; *at;) {
        gsize plain = strcspn(at, "\"\\");
        fwrite_unlocked(at, 1, plain, json->stream);
        at += plain;
        if (*at) {
            putc_unlocked('\\', json->stream);
            putc_unlocked(*at++, json->stream);
        }
    }
    putc_unlocked('"', json->stream);
}

void gms_json_texts(GmsJson *json, const char *key, const char *const *texts)
{
    gms_json_begin_array(json, key);
    for (; *texts; texts++)
        gms_json_text(json, NULL, *texts);
    gms_json_end_array(json);
}

void gms_json_number(GmsJson *json, const char *key, double value)
{
    begin_value(json, key);
    if (isfinite(value))
        fputs(gms_format_plain(value, DECIMALS).text, json->stream);
    else
        fputs_unlocked("null", json->stream);
}

void gms_json_boolean(GmsJson *json, const char *key, gboolean value)
{
    begin_value(json, key);
    fputs_unlocked(value ? "true" : "false", json->stream);
}
