#include "report/text-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/text.h"

#define GAP 2
#define BAR_WIDTH 10
/* Names are shortened to the first before columns are left out, and then to the second. */
#define COMFORTABLE_WIDTH 30
#define LEAST_WIDTH 6
/* Where nothing is cut, a longer cell pushes its own row aside instead of widening all. */
#define ALIGNED_WIDTH 60

typedef struct {
    char *text; /* prepared; NULL when empty */
    GmsStyle style;
    gboolean colored;
    GmsColor color;
} Cell;

struct _GmsTextTable {
    const GmsTerminal *terminal;
    const GmsTextColumn *columns;
    guint n_columns;
    GArray *cells; /* the first row holds the titles */
    guint *widths; /* 0 for a column that is left out */
};

static void clear_cell(gpointer cell)
{
    g_free(((Cell *)cell)->text);
}

GmsTextTable *gms_text_table_new(const GmsTerminal *terminal, const GmsTextColumn *columns,
                                 guint n_columns)
{
    GmsTextTable *table = g_new(GmsTextTable, 1);

    *table = (GmsTextTable){terminal, columns, n_columns, g_array_new(FALSE, FALSE, sizeof(Cell)),
                            g_new0(guint, n_columns)};
    g_array_set_clear_func(table->cells, clear_cell);
    for (guint i = 0; i < n_columns; i++)
        gms_text_table_add(table, GMS_STYLE_DIM, columns[i].title ? _(columns[i].title) : NULL);
    return table;
}

void gms_text_table_free(GmsTextTable *table)
{
    g_array_unref(table->cells);
    g_free(table->widths);
    g_free(table);
}

static void add_cell(GmsTextTable *table, Cell cell, const char *text)
{
    cell.text = text && *text ? gms_terminal_prepare(table->terminal, text) : NULL;
    g_array_append_val(table->cells, cell);
}

void gms_text_table_add(GmsTextTable *table, GmsStyle style, const char *text)
{
    add_cell(table, (Cell){.style = style}, text);
}

void gms_text_table_add_printf(GmsTextTable *table, GmsStyle style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gms_text_table_add(table, style, text);
}

void gms_text_table_add_in(GmsTextTable *table, GmsColor color, const char *text)
{
    add_cell(table, (Cell){.colored = TRUE, .color = color}, text);
}

void gms_text_table_skip(GmsTextTable *table, guint cells)
{
    for (; cells > 0; cells--)
        gms_text_table_add(table, GMS_STYLE_PLAIN, NULL);
}

void gms_text_table_add_bar(GmsTextTable *table, double value, double hottest)
{
    static const char *const blocks[] = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    const int steps = G_N_ELEMENTS(blocks);
    g_autoptr(GString) bar = g_string_new(NULL);

    if (value > 0 && hottest > 0) {
        int length = MAX(1, lround(MIN(value / hottest, 1) * BAR_WIDTH * steps));
        for (; length > 0; length -= steps)
            g_string_append(bar, table->terminal->unicode ? blocks[MIN(length, steps) - 1]
                                 : length >= steps / 2    ? "#"
                                                          : ".");
    }
    /* The upper half of the light scale shows on any background. */
    gms_text_table_add_in(table, gms_heat_color((1 + gms_heat(value, hottest)) / 2, FALSE),
                          bar->str);
}

static void add_number(GmsTextTable *table, double value, GmsShortText text)
{
    if (isnan(value))
        gms_text_table_add(table, GMS_STYLE_DIM, "–");
    else
        gms_text_table_add(table, value == 0 ? GMS_STYLE_DIM : GMS_STYLE_PLAIN, text.text);
}

void gms_text_table_add_cost(GmsTextTable *table, GmsUnit unit, double cost)
{
    add_number(table, cost, gms_format_cost(unit, cost));
}

void gms_text_table_add_percent(GmsTextTable *table, double fraction)
{
    add_number(table, fraction, gms_format_percent(fraction));
}

void gms_text_table_add_count(GmsTextTable *table, double count)
{
    add_number(table, count, gms_format_count(count));
}

void gms_text_table_add_calls(GmsTextTable *table, double calls)
{
    gms_text_table_add_count(table, calls > 0 ? calls : NAN);
}

void gms_text_table_add_size(GmsTextTable *table, double bytes)
{
    g_autofree char *size =
        bytes > 0 && bytes < 1e19 ? g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS) : NULL;

    gms_text_table_add(table, GMS_STYLE_PLAIN, size);
}

void gms_text_table_add_place(GmsTextTable *table, GmsStyle style, GmsPlace place)
{
    g_autofree char *text = gms_place_to_text(place);

    gms_text_table_add(table, style, text);
}

static gboolean can_shrink(const GmsTextTable *table, guint column)
{
    return table->columns[column].kind >= GMS_TEXT_COLUMN_NAME;
}

static void measure_columns(GmsTextTable *table)
{
    /* Titles come last, since they count only where there are cells. */
    for (guint i = table->cells->len; i-- > 0;) {
        const Cell *cell = &g_array_index(table->cells, Cell, i);
        guint column = i % table->n_columns;
        guint *width = &table->widths[column];

        if (cell->text && (i >= table->n_columns || *width > 0))
            *width = MAX(*width, gms_terminal_measure(cell->text));
        if (table->terminal->width == 0 && can_shrink(table, column))
            *width = MIN(*width, ALIGNED_WIDTH);
    }
}

/* The width of a row if no column that can shrink were wider than most. */
static guint row_width(const GmsTextTable *table, guint most)
{
    guint width = 0;

    for (guint i = 0; i < table->n_columns; i++)
        if (table->widths[i] > 0)
            width += GAP + (can_shrink(table, i) ? MIN(table->widths[i], most) : table->widths[i]);
    return width;
}

static gboolean leave_out_column(GmsTextTable *table)
{
    guint chosen = 0, highest = 0;

    for (guint i = 0; i < table->n_columns; i++) {
        if (table->widths[i] > 0 && table->columns[i].spare > highest) {
            highest = table->columns[i].spare;
            chosen = i;
        }
    }
    if (highest > 0)
        table->widths[chosen] = 0;
    return highest > 0;
}

static void fit_columns(GmsTextTable *table, guint room)
{
    guint most = room;

    while (row_width(table, COMFORTABLE_WIDTH) > room && leave_out_column(table))
        continue;
    while (most > LEAST_WIDTH && row_width(table, most) > room)
        most--;
    for (guint i = 0; i < table->n_columns; i++)
        if (can_shrink(table, i))
            table->widths[i] = MIN(table->widths[i], most);
}

static void print_row(const GmsTextTable *table, const Cell *cells)
{
    const GmsTerminal *terminal = table->terminal;
    guint owed = 0; /* spaces are written only before text, so that no line ends in them */
    gboolean empty = TRUE;

    for (guint i = 0; i < table->n_columns; i++) {
        guint width = table->widths[i];
        GmsTextColumnKind kind = table->columns[i].kind;

        if (width == 0)
            continue;
        if (!cells[i].text) {
            owed += GAP + width;
            continue;
        }

        g_autofree char *text =
            gms_terminal_shorten(terminal, cells[i].text, terminal->width ? width : G_MAXUINT,
                                 kind == GMS_TEXT_COLUMN_CODE);
        guint left_over = width - MIN(width, gms_terminal_measure(text));
        gms_terminal_pad(terminal, owed + GAP + (kind == GMS_TEXT_COLUMN_NUMBER ? left_over : 0));
        if (cells[i].colored)
            gms_terminal_write_in(terminal, cells[i].color, text);
        else
            gms_terminal_write(terminal, cells[i].style, text);
        owed = kind == GMS_TEXT_COLUMN_NUMBER ? 0 : left_over;
        empty = FALSE;
    }
    if (!empty)
        gms_terminal_end_line(terminal);
}

void gms_text_table_print(GmsTextTable *table)
{
    g_assert(table->cells->len % table->n_columns == 0);

    measure_columns(table);
    if (table->terminal->width > 0)
        fit_columns(table, table->terminal->width);
    for (guint i = 0; i < table->cells->len; i += table->n_columns)
        print_row(table, &g_array_index(table->cells, Cell, i));
}
