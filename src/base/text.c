#include "base/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

gboolean gms_text_is_unsafe(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

char *gms_text_clean(const char *text)
{
    const char *at = text;

    while (*at >= ' ' && *at <= '~')
        at++;
    if (!*at)
        return g_strndup(text, at - text);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_sized_new(strlen(valid));
    for (at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(clean, gms_text_is_unsafe(c) ? 0xfffd : c);
    }
    return g_string_free(clean, FALSE);
}

const char *gms_path_tail(const char *path)
{
    const char *tail = path;
    /* In a path from a Unix root, a backslash is part of a name. */
    char other_slash = path[0] == '/' ? '/' : '\\';

    for (const char *at = path; *at; at++)
        if ((*at == '/' || *at == other_slash) && at[1])
            tail = at + 1;
    return tail;
}

static gboolean is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (g_ascii_isalpha(path[0]) && path[1] == ':');
}

char *gms_path_resolve(const char *folder, const char *name)
{
    if (!folder || !*folder || is_absolute(name))
        return g_strdup(name);
    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", name, NULL);
}

char *gms_text_file_name(const char *path)
{
    return gms_text_clean(gms_path_tail(path));
}

void gms_text_add_line(GString *text, const char *format, ...)
{
    va_list arguments;

    if (text->len > 0)
        g_string_append_c(text, '\n');
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

int gms_text_compare_natural(const char *a, const char *b)
{
    const char *x = a, *y = b;

    while (*x && *y) {
        if (g_ascii_isdigit(*x) && g_ascii_isdigit(*y)) {
            x += strspn(x, "0");
            y += strspn(y, "0");
            gsize x_digits = strspn(x, "0123456789"), y_digits = strspn(y, "0123456789");
            int order =
                x_digits != y_digits ? (x_digits > y_digits ? 1 : -1) : strncmp(x, y, x_digits);
            if (order != 0)
                return order;
            x += x_digits;
            y += y_digits;
        } else if (*x == *y) {
            x++;
            y++;
        } else {
            break;
        }
    }
    return *x != *y ? (guchar)*x - (guchar)*y : strcmp(a, b);
}

static GmsShortText G_GNUC_PRINTF(1, 2) short_text(const char *format, ...)
{
    GmsShortText result;
    va_list arguments;

    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static int decimals_for_three_digits(double value)
{
    return fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
}

GmsShortText gms_format_seconds(double seconds)
{
    if (fabs(seconds) >= 9999.95)
        return short_text("%s s", gms_format_count(round(seconds)).text);
    if (fabs(seconds) >= 0.00995 || fabs(seconds) < 1e-12)
        return short_text("%.*f s", fabs(seconds) < 999.995 ? 2 : 1, seconds);
    return gms_format_duration(seconds);
}

GmsShortText gms_format_duration(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    guint unit = 0;

    if (seconds == 0)
        return short_text("0 s");
    for (; unit + 1 < G_N_ELEMENTS(units) && fabs(seconds) < 0.9995; unit++)
        seconds *= 1000;
    return short_text("%.*f %s", decimals_for_three_digits(seconds), seconds, units[unit]);
}

GmsShortText gms_format_percent(double fraction)
{
    if (fraction > 0 && fraction < 0.0005)
        return short_text("<%.1f%%", 0.1);
    return short_text("%.*f%%", fabs(fraction) < 0.9995 ? 1 : 0, 100 * fraction);
}

GmsShortText gms_format_count(double count)
{
    if (fabs(count) < 999.95 && fabs(count - round(count)) > 1e-6)
        return short_text("%.*f", fabs(count) < 0.1 ? 3 : 1, count);

    /* printf groups nothing in the C locale, which is what login nodes often have. */
    const char *separator = nl_langinfo(THOUSEP);
    if (!*separator)
        separator = *nl_langinfo(RADIXCHAR) == '.' ? "," : " ";

    GmsShortText digits = short_text("%.0f", fabs(count));
    GmsShortText result = {{count <= -0.5 ? '-' : '\0'}};
    gsize length = strlen(digits.text);
    for (gsize i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            g_strlcat(result.text, separator, sizeof result.text);
        g_strlcat(result.text, (char[]){digits.text[i], '\0'}, sizeof result.text);
    }
    return result;
}

GmsShortText gms_format_brief_count(double count)
{
    static const char prefixes[] = "MGTPE";
    guint prefix = 0;

    if (fabs(count) < 1e6)
        return gms_format_count(count);
    for (count /= 1e6; prefixes[prefix + 1] && fabs(count) >= 999.5; prefix++)
        count /= 1000;
    return short_text("%.*f %c", decimals_for_three_digits(count), count, prefixes[prefix]);
}

GmsShortText gms_format_plain(double value, int decimals)
{
    GmsShortText result;

    if (!isfinite(value))
        return short_text("0");
    if (fabs(value) < 1e18 && value == floor(value))
        return short_text("%" G_GINT64_FORMAT, (gint64)value);

    g_ascii_formatd(result.text, sizeof result.text, short_text("%%.%df", decimals).text, value);
    if (strchr(result.text, '.')) {
        char *last = result.text + strlen(result.text) - 1;
        while (*last == '0')
            *last-- = '\0';
        if (*last == '.')
            *last = '\0';
    }
    return g_str_equal(result.text, "-0") ? short_text("0") : result;
}

GmsPlainNumbers gms_plain_numbers_begin(void)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", duplocale(uselocale(NULL)));

    return (GmsPlainNumbers){.previous = uselocale(plain), .current = plain};
}

void gms_plain_numbers_end(GmsPlainNumbers *plain)
{
    uselocale(plain->previous);
    if (plain->current)
        freelocale(plain->current);
}

const char *gms_text_intern(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);
    const char *interned = g_intern_string(text);
    pthread_mutex_unlock(&lock);
    return interned;
}

GmsShortText gms_format_sign(double value, GmsShortText size)
{
    return short_text("%s%s", value > 0 ? "+" : value < 0 ? "−" : "", size.text);
}

GmsShortText gms_format_percent_change(double fraction)
{
    return gms_format_sign(fraction, gms_format_percent(fabs(fraction)));
}
