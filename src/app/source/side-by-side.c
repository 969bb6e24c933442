#include "app/source/side-by-side.h"

static void add_row(GArray *rows, guint32 line, GmsRowState state)
{
    g_array_append_vals(rows, &(GmsAlignedRow){line, state}, 1);
}

static GArray *list_rows(const GmsCodePage *page, const GArray *hunks, guint side)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(GmsAlignedRow));
    guint32 line = 1;

    for (guint i = 0; i < hunks->len; i++) {
        const GmsHunk *hunk = &g_array_index(hunks, GmsHunk, i);

        while (line < hunk->first[side] + hunk->count[side] && line <= page->n_numbered) {
            add_row(rows, line, line < hunk->first[side] ? GMS_ROW_KEPT : GMS_ROW_EDITED);
            line++;
        }
        for (guint32 k = hunk->count[side]; k < hunk->count[!side]; k++)
            add_row(rows, 0, GMS_ROW_BLANK);
    }
    while (line <= page->n_numbered)
        add_row(rows, line++, GMS_ROW_KEPT);
    return rows;
}

void gms_page_align(GmsCodePage *page, const GArray *hunks, guint side)
{
    GArray *rows = list_rows(page, hunks, side);
    g_auto(GStrv) texts = g_strsplit(page->text->str, "\n", -1);
    guint32 n_texts = g_strv_length(texts), n_old = page->n_rows;
    g_autofree guint32 *moved = g_new0(guint32, n_old + 1);

    g_string_truncate(page->text, 0);
    page->n_rows = 0;
    for (guint32 row = 0, old = 0; row < rows->len || old < n_old; row++) {
        gboolean is_blank = row < rows->len && g_array_index(rows, GmsAlignedRow, row).line == 0;
        const char *text = is_blank || old >= n_texts ? "" : texts[old];

        if (!is_blank)
            moved[old++] = row;
        gms_page_add_row(page, text, strlen(text));
    }
    for (guint i = 0; i < page->notes->len; i++)
        g_array_index(page->notes, GmsNote, i).row = moved[gms_page_note(page, i)->row];
    for (guint i = 0; i < page->spans->len; i++) {
        GmsTextSpan *span = &g_array_index(page->spans, GmsTextSpan, i);
        span->row = moved[span->row];
    }
    page->aligned = rows;
}
