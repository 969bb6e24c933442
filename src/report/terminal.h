#pragma once

#include <stdio.h>

#include "graph/draw/palette.h"

/* Text for people, in the colours and characters that its destination can show. All text given
 * here is UTF-8, and may come straight from a file. */

typedef enum { GMS_COLOR_AUTO, GMS_COLOR_ALWAYS, GMS_COLOR_NEVER } GmsColorMode;

typedef enum {
    GMS_STYLE_PLAIN,
    GMS_STYLE_BOLD,
    GMS_STYLE_DIM,
    GMS_STYLE_WARNING,
    GMS_STYLE_ERROR,
} GmsStyle;

typedef struct {
    FILE *stream;
    guint width; /* 0 when nothing needs to be cut to fit */
    gboolean color, true_color;
    gboolean unicode;
} GmsTerminal;

/* A width of 0 stands for $COLUMNS, or else the terminal's own. */
GmsTerminal gms_terminal_for(FILE *stream, GmsColorMode mode, guint width);

/* text made safe, with stand-ins for the characters that the locale lacks. Measure only this. */
char *gms_terminal_prepare(const GmsTerminal *terminal, const char *text);
guint gms_terminal_measure(const char *prepared);
/* At most width columns of it: the start if keep_start, else a little of the start and more of the
 * end, where a qualified name has its own part. It then cuts between scopes if it can. */
char *gms_terminal_shorten(const GmsTerminal *terminal, const char *prepared, guint width,
                           gboolean keep_start);

void gms_terminal_write(const GmsTerminal *terminal, GmsStyle style, const char *text);
void gms_terminal_write_in(const GmsTerminal *terminal, GmsColor color, const char *text);
void gms_terminal_pad(const GmsTerminal *terminal, guint columns);
void gms_terminal_end_line(const GmsTerminal *terminal);
/* Text of several lines, as it is. */
void gms_terminal_write_lines(const GmsTerminal *terminal, const char *text);

/* A blank line, then a title and a dimmed remark, which may be NULL. */
void gms_terminal_heading(const GmsTerminal *terminal, const char *title, const char *remark);
/* Wrapped, with every line indented. */
void gms_terminal_paragraph(const GmsTerminal *terminal, guint indent, GmsStyle style,
                            const char *format, ...) G_GNUC_PRINTF(4, 5);
/* "label text", wrapped unless it goes to a log, where a message should be one line. */
void gms_terminal_message(const GmsTerminal *terminal, GmsStyle style, const char *label,
                          const char *text);
/* A message that is labelled as a warning, or else as a note. */
void gms_terminal_notice(const GmsTerminal *terminal, gboolean warning, const char *text);
