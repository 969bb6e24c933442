#include "report/terminal.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

#define LEAST_WIDTH 20
#define PARAGRAPH_WIDTH 100
#define RESET "\033[0m"

static guint find_width(int descriptor)
{
    const char *columns = g_getenv("COLUMNS");
    struct winsize size;
    guint64 width = 0;

    if (columns && g_ascii_string_to_unsigned(columns, 10, 1, G_MAXUINT16, &width, NULL))
        return width;
    if (!isatty(descriptor))
        return 0;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static gboolean wants_color(int descriptor)
{
    const char *no_color = g_getenv("NO_COLOR");

    return isatty(descriptor) && !(no_color && *no_color) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

GmsTerminal gms_terminal_for(FILE *stream, GmsColorMode mode, guint width)
{
    const char *depth = g_getenv("COLORTERM");

    if (width == 0)
        width = find_width(fileno(stream));
    return (GmsTerminal){
        .stream = stream,
        .width = width > 0 ? MAX(width, LEAST_WIDTH) : 0,
        .color = mode == GMS_COLOR_AUTO ? wants_color(fileno(stream)) : mode == GMS_COLOR_ALWAYS,
        .true_color = g_strcmp0(depth, "truecolor") == 0 || g_strcmp0(depth, "24bit") == 0,
        .unicode = g_get_charset(NULL),
    };
}

static void append_stand_in(GString *text, const char *character)
{
    static const char *const stand_ins[][2] = {
        {"…", "..."}, {"→", "->"}, {"←", "<-"}, {"↳", ">"},  {"−", "-"},  {"–", "-"},
        {"—", "-"},   {"·", "-"},  {"µ", "u"},  {"“", "\""}, {"”", "\""}, {"„", "\""},
        {"‘", "'"},   {"’", "'"},  {"⋮", ":"},  {"│", "|"},  {"×", "x"},  {"±", "+/-"},
    };
    g_autofree char *local = g_locale_from_utf8(character, -1, NULL, NULL, NULL);

    if (local) {
        g_string_append(text, character);
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (g_str_equal(character, stand_ins[i][0])) {
            g_string_append(text, stand_ins[i][1]);
            return;
        }
    }

    g_autofree char *ascii = g_str_to_ascii(character, NULL);
    g_string_append(text, ascii);
}

char *gms_terminal_prepare(const GmsTerminal *terminal, const char *text)
{
    /* A locale's own separator of thousands, and file names, are in its character set. */
    g_autofree char *converted = terminal->unicode || g_utf8_validate(text, -1, NULL)
                                     ? NULL
                                     : g_locale_to_utf8(text, -1, NULL, NULL, NULL);
    g_autofree char *clean = gms_text_clean(converted ? converted : text);

    if (terminal->unicode || g_str_is_ascii(clean))
        return g_steal_pointer(&clean);

    GString *prepared = g_string_new(NULL);
    for (const char *at = clean; *at; at = g_utf8_next_char(at)) {
        char character[8] = {0};
        if (g_unichar_to_utf8(g_utf8_get_char(at), character) == 1)
            g_string_append_c(prepared, *at);
        else
            append_stand_in(prepared, character);
    }
    return g_string_free(prepared, FALSE);
}

static guint character_width(const char *at)
{
    if ((guchar)*at < 0x80)
        return 1;

    gunichar c = g_utf8_get_char(at);
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

guint gms_terminal_measure(const char *prepared)
{
    guint width = 0;

    for (const char *at = prepared; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

/* Where the first width columns of text end. */
static const char *end_of_head(const char *text, guint width)
{
    for (; *text && character_width(text) <= width; text = g_utf8_next_char(text))
        width -= character_width(text);
    return text;
}

/* Where the last width columns start. text must be wider. */
static const char *start_of_tail(const char *text, guint width)
{
    const char *tail = text + strlen(text);

    while (width > 0 && character_width(g_utf8_prev_char(tail)) <= width) {
        tail = g_utf8_prev_char(tail);
        width -= character_width(tail);
    }
    return tail;
}

/* The first place where two scopes, folders or steps of a call path meet, or NULL. */
static const char *find_joint(const char *text)
{
    static const char *const joints[] = {"::", "/", " → ", " -> "};

    for (; *text; text++)
        for (gsize i = 0; i < G_N_ELEMENTS(joints); i++)
            if (g_str_has_prefix(text, joints[i]))
                return text;
    return NULL;
}

/* Keeps the first words and the last whole parts, or gives NULL if that leaves too little. */
static char *drop_parts(const char *text, const char *dots, guint room)
{
    const char *head = end_of_head(text, room / 3);

    while (head > text && head[-1] != ' ')
        head--;

    g_autofree char *words = g_strndup(text, head - text);
    const char *tail = find_joint(start_of_tail(text, room - gms_terminal_measure(words)));
    if (!tail || gms_terminal_measure(tail) < room / 3)
        return NULL;
    return g_strconcat(words, dots, tail, NULL);
}

char *gms_terminal_shorten(const GmsTerminal *terminal, const char *prepared, guint width,
                           gboolean keep_start)
{
    if (gms_terminal_measure(prepared) <= width)
        return g_strdup(prepared);

    const char *dots = terminal->unicode ? "…" : "...";
    guint room = width - MIN(width, gms_terminal_measure(dots));
    char *parts = keep_start ? NULL : drop_parts(prepared, dots, room);
    if (parts)
        return parts;

    guint head_room = keep_start ? room : room / 4;
    return g_strdup_printf("%.*s%s%s", (int)(end_of_head(prepared, head_room) - prepared), prepared,
                           dots, start_of_tail(prepared, room - head_room));
}

static void write_with(const GmsTerminal *terminal, const char *escape, const char *text)
{
    g_autofree char *prepared = gms_terminal_prepare(terminal, text);
    g_autofree char *local = terminal->unicode || g_str_is_ascii(prepared)
                                 ? NULL
                                 : g_locale_from_utf8(prepared, -1, NULL, NULL, NULL);
    gboolean styled = terminal->color && *escape && *prepared;

    if (styled)
        fputs(escape, terminal->stream);
    fputs(local ? local : prepared, terminal->stream);
    if (styled)
        fputs(RESET, terminal->stream);
}

void gms_terminal_write(const GmsTerminal *terminal, GmsStyle style, const char *text)
{
    static const char *const escapes[] = {
        [GMS_STYLE_PLAIN] = "",           [GMS_STYLE_BOLD] = "\033[1m",
        [GMS_STYLE_DIM] = "\033[2m",      [GMS_STYLE_WARNING] = "\033[1;33m",
        [GMS_STYLE_ERROR] = "\033[1;31m",
    };

    write_with(terminal, escapes[style], text);
}

/* The nearest of the six levels in the cube of 256 colours: 0, 95, 135, 175, 215 and 255. */
static guint cube_level(guint value)
{
    return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

void gms_terminal_write_in(const GmsTerminal *terminal, GmsColor color, const char *text)
{
    guint32 rgb = gms_color_to_hex(color);
    guint red = rgb >> 16, green = (rgb >> 8) & 0xff, blue = rgb & 0xff;
    char escape[32];

    if (terminal->true_color)
        g_snprintf(escape, sizeof escape, "\033[38;2;%u;%u;%um", red, green, blue);
    else
        g_snprintf(escape, sizeof escape, "\033[38;5;%um",
                   16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue));
    write_with(terminal, escape, text);
}

void gms_terminal_pad(const GmsTerminal *terminal, guint columns)
{
    for (; columns > 0; columns--)
        putc(' ', terminal->stream);
}

void gms_terminal_end_line(const GmsTerminal *terminal)
{
    putc('\n', terminal->stream);
}

void gms_terminal_write_lines(const GmsTerminal *terminal, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (line != lines)
            gms_terminal_end_line(terminal);
        gms_terminal_write(terminal, GMS_STYLE_PLAIN, *line);
    }
}

/* The cursor is at column already. A word that is wider than a line is kept whole. */
static void write_wrapped(const GmsTerminal *terminal, guint column, guint indent, guint width,
                          GmsStyle style, const char *text)
{
    g_autofree char *prepared = gms_terminal_prepare(terminal, text);
    g_auto(GStrv) words = g_strsplit(prepared, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        guint length = gms_terminal_measure(*word);
        if (line->len > 0 && column + 1 + length > width) {
            gms_terminal_write(terminal, style, line->str);
            gms_terminal_end_line(terminal);
            gms_terminal_pad(terminal, indent);
            g_string_truncate(line, 0);
            column = indent;
        } else if (line->len > 0) {
            g_string_append_c(line, ' ');
            column++;
        }
        g_string_append(line, *word);
        column += length;
    }
    gms_terminal_write(terminal, style, line->str);
    gms_terminal_end_line(terminal);
}

static guint paragraph_width(const GmsTerminal *terminal)
{
    return terminal->width > 0 ? MIN(terminal->width, PARAGRAPH_WIDTH) : PARAGRAPH_WIDTH;
}

void gms_terminal_heading(const GmsTerminal *terminal, const char *title, const char *remark)
{
    g_autofree char *prepared = gms_terminal_prepare(terminal, title);
    guint width = terminal->width > 0 ? terminal->width : G_MAXINT;
    g_autofree char *fitted = gms_terminal_shorten(terminal, prepared, width, FALSE);
    guint column = gms_terminal_measure(fitted) + 2;

    gms_terminal_end_line(terminal);
    gms_terminal_write(terminal, GMS_STYLE_BOLD, fitted);
    if (!remark) {
        gms_terminal_end_line(terminal);
        return;
    }

    g_autofree char *rest = gms_terminal_prepare(terminal, remark);
    if (column + gms_terminal_measure(rest) > width) {
        gms_terminal_end_line(terminal);
        column = 2;
    }
    gms_terminal_pad(terminal, 2);
    write_wrapped(terminal, column, 2, width, GMS_STYLE_DIM, rest);
}

void gms_terminal_paragraph(const GmsTerminal *terminal, guint indent, GmsStyle style,
                            const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    gms_terminal_pad(terminal, indent);
    write_wrapped(terminal, indent, indent, paragraph_width(terminal), style, text);
}

void gms_terminal_message(const GmsTerminal *terminal, GmsStyle style, const char *label,
                          const char *text)
{
    g_autofree char *prepared = gms_terminal_prepare(terminal, label);
    gboolean logged = terminal->stream == stderr && !isatty(STDERR_FILENO);
    guint width = logged || terminal->width == 0 ? G_MAXINT : paragraph_width(terminal);

    gms_terminal_write(terminal, style, prepared);
    gms_terminal_pad(terminal, 1);
    write_wrapped(terminal, gms_terminal_measure(prepared) + 1, 2, width, GMS_STYLE_PLAIN, text);
}

void gms_terminal_notice(const GmsTerminal *terminal, gboolean warning, const char *text)
{
    gms_terminal_message(terminal, warning ? GMS_STYLE_WARNING : GMS_STYLE_BOLD,
                         warning ? _("Warning:") : _("Note:"), text);
}
