#include "formats/job/scan.h"

#include <string.h>

#define DIGITS "0123456789"

/* Larger than any real time or count, and small enough that sums and products stay finite. */
#define LARGEST_NUMBER 1e30

static const char *skip_spaces(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static gboolean starts_fraction(const char *text)
{
    return (*text == '.' || *text == ',') && g_ascii_isdigit(text[1]);
}

static const char *end_number(const char *end)
{
    return g_ascii_isalnum(*end) || starts_fraction(end) ? NULL : end;
}

static const char *scan_integer(const char *text, guint32 *value)
{
    const char *end = text;
    guint64 number = 0;

    for (; g_ascii_isdigit(*end) && number < G_MAXUINT32; end++)
        number = number * 10 + (*end - '0');
    if (end == text || number >= G_MAXUINT32 || !end_number(end))
        return NULL;
    *value = number;
    return end;
}

static const char *scan_hex(const char *text, guint64 *value)
{
    if (text[0] == '0' && g_ascii_tolower(text[1]) == 'x')
        text += 2;

    const char *end = text;
    guint64 number = 0;
    for (; g_ascii_isxdigit(*end) && number >> 60 == 0; end++)
        number = number << 4 | g_ascii_xdigit_value(*end);
    if (end == text || !end_number(end))
        return NULL;
    *value = number;
    return end;
}

static const char *scan_real(const char *text, double *value)
{
    const char *end = text + strspn(text, DIGITS);
    char copy[64];

    if (starts_fraction(end))
        end += 1 + strspn(end + 1, DIGITS);
    if (end > text && g_ascii_tolower(*end) == 'e') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (g_ascii_isdigit(*exponent))
            end = exponent + strspn(exponent, DIGITS);
    }
    if (end == text || (gsize)(end - text) >= sizeof copy || !end_number(end))
        return NULL;

    memcpy(copy, text, end - text);
    copy[end - text] = '\0';
    double number = g_ascii_strtod(g_strdelimit(copy, ",", '.'), NULL);
    if (number > LARGEST_NUMBER)
        return NULL;
    *value = number < 1 / LARGEST_NUMBER ? 0 : number;
    return end;
}

const char *gms_scan(const char *text, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    for (; text && *pattern; pattern++) {
        if (*pattern == ' ')
            text = skip_spaces(text);
        else if (*pattern != '%')
            text = g_ascii_tolower(*text) == g_ascii_tolower(*pattern) ? text + 1 : NULL;
        else if (*++pattern == 'u')
            text = scan_integer(text, va_arg(arguments, guint32 *));
        else if (*pattern == 'x')
            text = scan_hex(text, va_arg(arguments, guint64 *));
        else
            text = scan_real(text, va_arg(arguments, double *));
    }
    va_end(arguments);
    return text ? skip_spaces(text) : NULL;
}

const char *gms_scan_find(const char *text, const char *pattern)
{
    for (; *text; text++)
        if (g_ascii_tolower(*text) == g_ascii_tolower(*pattern) && gms_scan(text, pattern))
            return text;
    return NULL;
}

const char *gms_scan_skip_word(const char *text)
{
    return skip_spaces(text + strcspn(text, " \t"));
}

char *gms_scan_copy(const char *start, const char *end)
{
    char *copy = g_strstrip(end ? g_strndup(start, end - start) : g_strdup(start));
    char *to = copy;

    for (const char *from = copy; *from;) {
        const char *word = skip_spaces(from);
        *to++ = word > from ? ' ' : *from;
        from = MAX(word, from + 1);
    }
    *to = '\0';
    return copy;
}
