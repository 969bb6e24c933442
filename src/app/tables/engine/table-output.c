#include "app/tables/engine/table-output.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/engine/table-private.h"
#include "app/widgets/chooser.h"
#include "base/output.h"
#include "model/range.h"
#include "report/csv.h"

typedef struct {
    GmsOrder *order;
    const GmsColumn **columns;
    char *path; /* NULL for the clipboard */
} Output;

static void free_output(gpointer data)
{
    Output *output = data;

    gms_order_free(output->order);
    g_free(output->columns);
    g_free(output->path);
    g_free(output);
}

/* done gets a reference to object. */
static void start(Output output, GTaskThreadFunc work, GAsyncReadyCallback done, gpointer object)
{
    g_autoptr(GTask) task = g_task_new(NULL, NULL, done, g_object_ref(object));

    g_task_set_task_data(task, g_memdup2(&output, sizeof output), free_output);
    g_task_run_in_thread(task, work);
}

/* As shown but with whole names, between tabs, and under titles if there are several rows. */
static void make_text(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const GmsOrder *order = ((Output *)data)->order;
    const GmsColumn **columns = ((Output *)data)->columns;
    GString *text = g_string_new(NULL);

    for (guint c = 0; order->count > 1 && columns[c]; c++) {
        g_string_append(text, gms_column_title(columns[c], order->rows->analysis));
        g_string_append_c(text, columns[c + 1] ? '\t' : '\n');
    }
    for (guint32 i = 0; i < order->count; i++) {
        for (guint c = 0; columns[c]; c++) {
            g_autofree char *cell =
                gms_column_format(columns[c], order->rows, gms_order_at(order, i), TRUE);
            g_string_append(text, cell);
            g_string_append_c(text, columns[c + 1] ? '\t' : '\n');
        }
    }
    g_task_return_pointer(task, g_string_free(text, FALSE), g_free);
}

static void on_text_made(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GdkClipboard) clipboard = data;
    g_autofree char *text = g_task_propagate_pointer(G_TASK(result), NULL);

    gdk_clipboard_set_text(clipboard, text);
}

static void copy_rows(GmsTable *table, gboolean only_selected)
{
    g_autoptr(GmsOrder) order = gms_table_copy_order(table, only_selected);

    if (order && order->count > 0)
        start((Output){g_steal_pointer(&order), gms_table_list_columns(table), NULL}, make_text,
              on_text_made, gtk_widget_get_clipboard(GTK_WIDGET(table)));
}

static void write_cell(GmsCsv *csv, const GmsColumn *column, const GmsRows *rows, const GmsRow *row)
{
    if (column->label) {
        g_autofree char *text =
            column->label(rows, row).text ? gms_column_format(column, rows, row, TRUE) : NULL;
        gms_csv_text(csv, text);
        return;
    }

    double number = gms_column_number(column, rows, row);
    if (column->type == GMS_COLUMN_HEAT && !isnan(number))
        number = 100 * gms_tally_share(rows->analysis->tally, number);
    else if (column->type == GMS_COLUMN_PERCENT || column->type == GMS_COLUMN_PERCENT_CHANGE)
        number *= 100;
    gms_csv_number(csv, number);
}

static void write_note(GmsCsv *csv, const GmsRows *rows, const GmsRow *row)
{
    GmsShortText badge = gms_row_badge(rows, row);
    gboolean noise = row->change && !row->change->significant && row->change->cost != 0;
    const GmsTally *tally = rows->analysis->tally;
    g_autoptr(GString) note = g_string_new(badge.text);

    if (noise)
        g_string_append_printf(note, "%s%s", note->len > 0 ? ", " : "", C_("change", "noise"));
    if (!gms_range_is_exact(tally, row->total_range)) {
        g_string_append(note, note->len > 0 ? ", " : "");
        /* Translators: two numbers. */
        g_string_append_printf(note, _("total guessed, from %s to %s"),
                               gms_format_plain(row->total_range.min, 6).text,
                               gms_format_plain(row->total_range.max, 6).text);
    }
    gms_csv_text(csv, note->str);
}

static void write_csv(const GmsOrder *order, const GmsColumn *const *columns, FILE *stream)
{
    GmsCsv csv = {.stream = stream};

    for (const GmsColumn *const *column = columns; *column; column++) {
        g_autofree char *heading = g_strdelimit(g_strdup((*column)->id), "-", '_');
        gms_csv_text(&csv, heading);
    }
    gms_csv_text(&csv, "note");
    gms_csv_end_row(&csv);

    for (guint32 i = 0; i < order->count; i++) {
        const GmsRow *row = gms_order_at(order, i);

        for (const GmsColumn *const *column = columns; *column; column++)
            write_cell(&csv, *column, order->rows, row);
        write_note(&csv, order->rows, row);
        gms_csv_end_row(&csv);
    }
}

static void write_file(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Output *output = data;
    GError *error = NULL;
    g_autoptr(GmsOutput) file = gms_output_open(output->path, &error);

    if (file)
        write_csv(output->order, output->columns, gms_output_get_stream(file));
    if (file && gms_output_commit(file, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_file_written(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GmsSession) session = data;
    const Output *output = g_task_get_task_data(G_TASK(result));
    g_autofree char *name = gms_text_file_name(output->path);
    g_autoptr(GError) error = NULL;
    guint count = output->order->count;

    if (g_task_propagate_boolean(G_TASK(result), &error))
        gms_session_tell(session,
                         /* Translators: the second %s is a file's name. */
                         ngettext("Exported %s row to %s", "Exported %s rows to %s", count),
                         gms_format_count(count).text, name);
    else
        gms_session_tell(session, "%s", error->message);
}

void gms_table_export(GmsTable *table, const char *path)
{
    GmsOrder *order = gms_table_copy_order(table, FALSE);

    if (order)
        start((Output){order, gms_table_list_columns(table), g_strdup(path)}, write_file,
              on_file_written, gms_view_get_session(table));
}

static void on_path_chosen(GtkFileChooser *chooser, const char *const *paths, gpointer table)
{
    gms_table_export(table, paths[0]);
}

static void on_export(GSimpleAction *action, GVariant *parameter, gpointer table)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(table);

    if (!analysis)
        return;

    g_autofree char *name =
        g_strdup_printf("%s-%s.csv", analysis->scope->profile->name, gms_table_get_kind(table)->id);
    GtkFileChooser *chooser =
        gms_chooser_new(GTK_WINDOW(gtk_widget_get_root(table)), GMS_CHOOSE_TARGET,
                        _("Export Table"), NULL, on_path_chosen, table, NULL);
    gtk_file_chooser_set_current_name(chooser, name);
    gms_chooser_show(chooser);
}

static void on_copy_row(GSimpleAction *action, GVariant *parameter, gpointer table)
{
    copy_rows(table, TRUE);
}

static void on_copy_all(GSimpleAction *action, GVariant *parameter, gpointer table)
{
    copy_rows(table, FALSE);
}

void gms_table_add_output_actions(GmsTable *table, GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "copy-row", .activate = on_copy_row},
        {.name = "copy-all", .activate = on_copy_all},
        {.name = "export", .activate = on_export},
    };

    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), table);
}
