#include "app/record/output.h"

#include "base/text.h"

#define MOST_BYTES 65536
#define MOST_COLUMNS 500
#define TAB_COLUMNS 8

void gms_output_append(GString *tail, const char *bytes, gsize size)
{
    for (gsize i = 0; i < size; i++)
        if (bytes[i])
            g_string_append_c(tail, bytes[i]);
    if (tail->len > MOST_BYTES)
        g_string_erase(tail, 0, (gssize)(tail->len - MOST_BYTES));
}

/* Returns the first character after the control sequence that starts with "ESC [" at start. */
static const char *skip_control_sequence(const char *start)
{
    const char *end = start + 2;

    while (*end >= ' ' && *end < '@')
        end++;
    return *end ? g_utf8_next_char(end) : end;
}

static void append_line(GString *text, const char *bytes)
{
    g_autofree char *line = g_utf8_make_valid(bytes, -1);
    gsize start = text->len;
    guint column = 0;

    for (const char *next = line; *next;) {
        gunichar character = g_utf8_get_char(next);

        if (g_str_has_prefix(next, "\033[")) {
            next = skip_control_sequence(next);
            continue;
        }
        next = g_utf8_next_char(next);
        if (character == '\r') {
            column = 0;
        } else if (column < MOST_COLUMNS && (character == '\t' || !gms_text_is_unsafe(character))) {
            if (column == 0)
                g_string_truncate(text, start);
            do
                g_string_append_unichar(text, character == '\t' ? ' ' : character);
            while (++column % TAB_COLUMNS != 0 && character == '\t');
        }
    }
}

char *gms_output_take_text(GString *tail)
{
    g_auto(GStrv) lines = g_strsplit(tail->str, "\n", -1);
    guint count = g_strv_length(lines);
    GString *text = g_string_new(NULL);

    for (guint i = count - MIN(count, GMS_OUTPUT_MOST_LINES); i < count; i++) {
        append_line(text, lines[i]);
        if (lines[i + 1])
            g_string_append_c(text, '\n');
        else
            g_string_assign(tail, lines[i]);
    }
    return g_string_free(text, FALSE);
}
