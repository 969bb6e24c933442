#include "formats/job/reader.h"

#include "base/bytes.h"
#include "base/error.h"

enum { SNIFFED_BYTES = 64 };

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } Encoding;

static Encoding find_encoding(const guint8 *data, gsize size)
{
    if (size < 2)
        return ENCODING_BYTES;
    if (data[0] == 0xff && data[1] == 0xfe)
        return ENCODING_UTF16_LE;
    if (data[0] == 0xfe && data[1] == 0xff)
        return ENCODING_UTF16_BE;

    /* Without a mark, UTF-16 shows as a zero in nearly every other byte. */
    gsize pairs = MIN(size, SNIFFED_BYTES) / 2, zeros[2] = {0, 0};
    for (gsize i = 0; i < 2 * pairs; i++)
        zeros[i % 2] += data[i] == 0;
    if (zeros[0] == 0 && zeros[1] > pairs / 2)
        return ENCODING_UTF16_LE;
    if (zeros[1] == 0 && zeros[0] > pairs / 2)
        return ENCODING_UTF16_BE;
    return ENCODING_BYTES;
}

/* Text may have a stray NUL or two, while a binary format's header is full of them. */
gboolean gms_is_text(const guint8 *data, gsize size)
{
    guint zeros = 0;

    for (gsize i = 0; i < MIN(size, 1024); i++)
        zeros += data[i] == 0;
    return size > 0 && (zeros <= 4 || find_encoding(data, size) != ENCODING_BYTES);
}

static GString *decode_utf16(const guint8 *data, gsize size, gboolean big_endian)
{
    GString *text = g_string_sized_new(size / 2);

    /* GLib's converters give up at a lone surrogate or a cut, and the rest is still wanted. */
    for (gsize at = 0; at + 2 <= size; at += 2) {
        gunichar c = gms_read_u16(data + at, big_endian);
        gunichar low = at + 4 <= size ? gms_read_u16(data + at + 2, big_endian) : 0;

        if ((c & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
            c = 0x10000 + ((c & 0x3ff) << 10) + (low & 0x3ff);
            at += 2;
        }
        g_string_append_unichar(text, g_unichar_validate(c) ? c : 0xfffd);
    }
    return text;
}

static gboolean is_invisible(gunichar c)
{
    return c == 0xfeff || c == 0x200b || c == 0x2060;
}

/* Copies one character that is not ASCII, and returns the number of bytes that it took up. */
static gsize copy_wide(const char *from, gsize left, char **to)
{
    gunichar c = g_utf8_get_char_validated(from, MIN(left, 4));
    gboolean valid = g_unichar_validate(c);
    gsize length = valid ? (gsize)(g_utf8_next_char(from) - from) : 1;

    /* A stray byte is taken for Latin-1, which has a no-break space too. */
    if (g_unichar_isspace(valid ? c : (guchar)*from)) {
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
            from += copy_wide(from, end - from, &to);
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
    Encoding encoding = find_encoding(data, size);
    GString *text = encoding == ENCODING_BYTES
                        ? g_string_new_len((const char *)data, size)
                        : decode_utf16(data, size, encoding == ENCODING_UTF16_BE);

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
