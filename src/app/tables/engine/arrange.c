#include "app/tables/engine/arrange.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

static gboolean label_holds(const GmsColumn *column, GmsLabel label, const char *word)
{
    if (!label.text)
        return FALSE;
    if (column->type == GMS_COLUMN_NAME)
        return strcasestr(label.text, word) ||
               (label.whole != label.text && strcasestr(label.whole, word));

    /* Folders are not shown and most files share them, so they count only when asked for. */
    const char *file = strchr(word, '/') ? label.whole : label.text;
    if (!label.line || !strchr(word, ':'))
        return strcasestr(file, word) != NULL;
    g_autofree char *place = g_strdup_printf("%s:%u", file, label.line);
    return strcasestr(place, word) != NULL;
}

typedef struct {
    const char *text;
    guint8 *answers; /* a GmsAnswer for each function's name, which many rows may share */
} Word;

static void clear_word(gpointer word)
{
    g_free(((Word *)word)->answers);
}

static gboolean cell_holds(const GmsRows *rows, const GmsRow *row, const GmsColumn *column,
                           const Word *word)
{
    GmsLabel label = column->label(rows, row);

    if (label.function == GMS_NONE)
        return label_holds(column, label, word->text);
    if (word->answers[label.function] == GMS_UNKNOWN)
        word->answers[label.function] = label_holds(column, label, word->text) ? GMS_YES : GMS_NO;
    return word->answers[label.function] == GMS_YES;
}

static gboolean row_holds(const GmsRows *rows, const GmsRow *row, const GmsColumn *const *columns,
                          const GArray *words)
{
    for (guint i = 0; i < words->len; i++) {
        gboolean found = FALSE;

        for (const GmsColumn *const *column = columns; *column && !found; column++)
            found =
                (*column)->label && cell_holds(rows, row, *column, &g_array_index(words, Word, i));
        if (!found)
            return FALSE;
    }
    return TRUE;
}

/* A row that matches brings its holders, so that it is never shown without, and in a tree also what
 * it holds. */
static guint32 find_rows(GmsArrangement *self, GmsKeyed *found)
{
    const GmsRows *rows = self->rows;
    g_autofree guint8 *matches = g_new0(guint8, rows->rows->len);
    g_autofree guint8 *leads = g_new0(guint8, rows->rows->len);
    g_auto(GStrv) texts = g_strsplit(self->search, " ", -1);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    guint32 count = 0;

    g_array_set_clear_func(words, clear_word);
    for (char **text = texts; *text; text++)
        if (**text)
            g_array_append_vals(words,
                                &(Word){*text, g_malloc0(gms_rows_profile(rows)->n_functions)}, 1);

    for (guint32 i = 0; i < rows->rows->len; i++) {
        const GmsRow *row = gms_rows_at(rows, i);

        if (rows->kind->is_tree && row->holder != GMS_NONE && matches[row->holder]) {
            matches[i] = TRUE;
        } else if (row_holds(rows, row, rows->kind->columns, words)) {
            matches[i] = TRUE;
            for (guint32 at = row->holder; at != GMS_NONE && !leads[at];
                 at = gms_rows_at(rows, at)->holder)
                leads[at] = TRUE;
        }
    }
    for (guint32 i = 0; i < rows->rows->len; i++)
        if (matches[i] || leads[i])
            found[count++].id = i;
    if (words->len > 0)
        self->leads_to_match = g_steal_pointer(&leads);
    return count;
}

typedef struct {
    const char *text;
    guint32 first; /* where its rows start, once they are sorted by the text's address */
} Text;

static int compare_texts(const void *a, const void *b)
{
    const char *x = ((const Text *)a)->text, *y = ((const Text *)b)->text;
    gboolean numbers = g_ascii_isdigit(*x) && g_ascii_isdigit(*y);
    int order = numbers ? gms_text_compare_natural(x, y) : g_ascii_strcasecmp(x, y);

    return order ? order : strcmp(x, y);
}

/* Many rows share a text, so each distinct one is compared only with the other distinct ones. */
static void key_by_label(const GmsRows *rows, const GmsColumn *column, gboolean reversed,
                         GmsKeyed *items, guint32 count)
{
    g_autofree GmsKeyed *by_address = g_new(GmsKeyed, count);
    g_autofree Text *texts = g_new(Text, count);
    guint32 n_known = 0, n_texts = 0;

    for (guint32 i = 0; i < count; i++) {
        GmsLabel label = column->label(rows, gms_rows_at(rows, items[i].id));

        items[i].key = label.text ? label.line : G_MAXUINT64;
        if (label.text)
            by_address[n_known++] = (GmsKeyed){GPOINTER_TO_SIZE(label.text), i};
    }
    if (n_known == 0)
        return;
    gms_sort_keyed(by_address, n_known);
    for (guint32 i = 0; i < n_known; i++)
        if (i == 0 || by_address[i].key != by_address[i - 1].key)
            texts[n_texts++] = (Text){GSIZE_TO_POINTER(by_address[i].key), i};
    qsort(texts, n_texts, sizeof(Text), compare_texts);

    for (guint64 rank = 0; rank < n_texts; rank++) {
        guint32 first = texts[rank].first;

        for (guint32 i = first; i < n_known && by_address[i].key == by_address[first].key; i++) {
            guint64 *key = &items[by_address[i].id].key;

            *key |= rank << 32;
            if (reversed)
                *key = G_MAXINT64 - *key;
        }
    }
}

static void key_by_number(const GmsRows *rows, const GmsColumn *column, gboolean reversed,
                          GmsKeyed *items, guint32 count)
{
    for (guint32 i = 0; i < count; i++) {
        double number = gms_column_denoise(column, rows, gms_rows_at(rows, items[i].id));
        guint64 key = gms_sort_key_of_double(fabs(number));

        items[i].key = isnan(number) ? G_MAXUINT64 : reversed ? key : ~key;
    }
}

/* Each row comes to stand under its holder. Those of one holder keep their order. */
static void gather_under_holders(const GmsRows *rows, GmsKeyed *items, guint32 count)
{
    guint32 top = rows->rows->len;
    g_autofree guint32 *first = g_new(guint32, top + 1), *next = g_new(guint32, top + 1);

    for (guint32 i = 0; i <= top; i++)
        first[i] = next[i] = GMS_NONE;
    for (guint32 i = count; i-- > 0;) {
        guint32 holder = MIN(gms_rows_at(rows, items[i].id)->holder, top);

        next[items[i].id] = first[holder];
        first[holder] = items[i].id;
    }
    for (guint32 i = 0, at = first[top]; i < count && at < top; i++) {
        items[i].id = at;
        if (first[at] != GMS_NONE) {
            at = first[at];
            continue;
        }
        while (next[at] == GMS_NONE && gms_rows_at(rows, at)->holder != GMS_NONE)
            at = gms_rows_at(rows, at)->holder;
        at = next[at];
    }
}

void gms_arrangement_run(gpointer arrangement, GCancellable *cancellable)
{
    GmsArrangement *self = arrangement;
    GmsRows *rows = self->rows;

    if (!self->listed)
        rows->kind->list(rows);

    g_autofree GmsKeyed *items = g_new0(GmsKeyed, rows->rows->len);
    guint32 count = find_rows(self, items);
    if (self->sort && count > 0) {
        (self->sort->label ? key_by_label : key_by_number)(rows, self->sort, self->reversed, items,
                                                           count);
        gms_sort_keyed(items, count);
    }
    if (rows->nested)
        gather_under_holders(rows, items, count);

    self->order = gms_order_new(rows, count);
    for (guint32 i = 0; i < count; i++)
        self->order->indices[self->order->count++] = items[i].id;
}

void gms_arrangement_free(gpointer arrangement)
{
    GmsArrangement *self = arrangement;

    g_clear_pointer(&self->order, gms_order_free);
    gms_rows_unref(self->rows);
    g_free(self->leads_to_match);
    g_free(self->search);
    g_free(self);
}
