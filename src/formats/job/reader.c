#include "formats/job/reader.h"

#include "base/decode.h"
#include "base/error.h"

static gboolean is_invisible(gunichar c)
{
    return c == 0xfeff || c == 0x200b || c == 0x2060;
}

/* Copies one character that is not ASCII, and returns the number of bytes that it took up. */
static gsize copy_wide(const char *from, char **to)
{
    gunichar c = g_utf8_get_char(from);
    gsize length = g_utf8_next_char(from) - from;

    if (g_unichar_isspace(c)) {
        *(*to)++ = ' ';
    } else if (!is_invisible(c)) {
        memmove(*to, from, length);
        *to += length;
    }
    return length;
}

/* Works in place, since nothing grows. */
static void tidy(GString *text)
{
    const char *from = text->str, *end = from + text->len;
    char *to = text->str;

    while (from < end) {
        guchar c = *from;

        if (c >= 0x80) {
            from += copy_wide(from, &to);
        } else if (c == '\033' && from[1] == '[') {
            from += 2 + strspn(from + 2, "0123456789;");
            from += g_ascii_isalpha(*from) != 0;
        } else if (c == '\r') {
            /* Converting CRLF text to CRLF once more doubles the CR. */
            from += g_str_has_prefix(from, "\r\r\n") ? 3 : from[1] == '\n' ? 2 : 1;
            *to++ = '\n';
        } else {
            *to++ = c < ' ' && c != '\n' && c != '\t' ? ' ' : (char)c;
            from++;
        }
    }
    g_string_truncate(text, to - text->str);
}

GmsReader *gms_reader_new(const char *name, const guint8 *data, gsize size)
{
    GmsReader *reader = g_new0(GmsReader, 1);
    GString *text = gms_decode(data, size);

    tidy(text);
    reader->name = name;
    reader->size = text->len;
    reader->text = g_string_free(text, FALSE);
    reader->line = g_string_new(NULL);
    return reader;
}

void gms_reader_free(GmsReader *reader)
{
    g_string_free(reader->line, TRUE);
    g_free(reader->text);
    g_free(reader);
}

const char *gms_reader_next(GmsReader *reader)
{
    guint number = reader->number;

    while (reader->next < reader->size) {
        const char *start = reader->text + reader->next;
        const char *end = memchr(start, '\n', reader->size - reader->next);

        if (!end)
            end = reader->text + reader->size;
        reader->next = end + 1 - reader->text;
        number++;

        while (start < end && (g_ascii_isspace(*start) || *start == '>'))
            start++;
        while (end > start && g_ascii_isspace(end[-1]))
            end--;
        if (start < end) {
            reader->number = number;
            g_string_truncate(reader->line, 0);
            return g_string_append_len(reader->line, start, end - start)->str;
        }
    }
    return NULL;
}

gboolean gms_reader_fail(const GmsReader *reader, GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *where = g_strdup_printf("%s:%u", reader->name, MAX(reader->number, 1));
    return gms_fail(error, GMS_ERROR_INVALID, where, "%s", cause);
}
