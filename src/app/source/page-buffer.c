#include "app/source/page-buffer.h"

#include "app/source/screen-reader.h"
#include "app/widgets/drawing.h"
#include "app/widgets/style.h"

#define BYTES_PER_TURN (128 * 1024)
#define SPANS_PER_TURN 2000

static const char *const tag_names[GMS_N_SPAN_STYLES] = {
    [GMS_SPAN_DIM] = "dim",
    [GMS_SPAN_STRONG] = "strong",
    [GMS_SPAN_SOURCE] = "source",
};

GtkSourceBuffer *gms_page_buffer_new(void)
{
    GtkTextBuffer *buffer = g_object_new(GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE,
                                         "highlight-matching-brackets", FALSE, NULL);

    gtk_text_buffer_create_tag(buffer, tag_names[GMS_SPAN_DIM], NULL);
    gtk_text_buffer_create_tag(buffer, tag_names[GMS_SPAN_STRONG], "weight", PANGO_WEIGHT_BOLD,
                               NULL);
    gtk_text_buffer_create_tag(buffer, tag_names[GMS_SPAN_SOURCE], "style", PANGO_STYLE_ITALIC,
                               NULL);
    return GTK_SOURCE_BUFFER(buffer);
}

void gms_page_buffer_update_style(GtkSourceBuffer *buffer)
{
    gboolean dark = gms_style_is_dark(), colored = gms_text_colors_are_safe();
    GtkTextTagTable *tags = gtk_text_buffer_get_tag_table(GTK_TEXT_BUFFER(buffer));
    float grey = dark ? 1 : 0;
    GdkRGBA dim = {grey, grey, grey, gms_dim_opacity()};

    gtk_source_buffer_set_style_scheme(buffer, gtk_source_style_scheme_manager_get_scheme(
                                                   gtk_source_style_scheme_manager_get_default(),
                                                   dark ? "Adwaita-dark" : "Adwaita"));
    gtk_source_buffer_set_highlight_syntax(buffer, colored);
    for (GmsTextSpanStyle style = 0; style < GMS_N_SPAN_STYLES; style++)
        g_object_set(gtk_text_tag_table_lookup(tags, tag_names[style]), "foreground-rgba", &dim,
                     "foreground-set", colored && style != GMS_SPAN_STRONG, NULL);
}

static GtkSourceLanguage *guess_language(const GmsCodePage *page)
{
    GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default();

    if (!page->file || page->problem)
        return NULL;

    /* The standard C++ headers have no extension, and many others end in .h or .tcc. */
    g_autofree char *name = gms_text_file_name(page->file);
    GtkSourceLanguage *language =
        *name && !g_str_has_suffix(name, ".h")
            ? gtk_source_language_manager_guess_language(languages, name, NULL)
            : NULL;
    return language ? language : gtk_source_language_manager_get_language(languages, "cpp");
}

static void add_text(GtkTextBuffer *buffer, const GString *text, gsize *filled)
{
    const char *from = text->str + *filled;
    const char *to = strchrnul(from + MIN(BYTES_PER_TURN, text->len - *filled), '\n');
    GtkTextIter end;

    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_insert(buffer, &end, from, to - from);
    *filled += to - from;
}

static void add_spans(GtkTextBuffer *buffer, const GArray *spans, guint *filled)
{
    for (guint n = 0; n < SPANS_PER_TURN && *filled < spans->len; n++) {
        const GmsTextSpan *span = &g_array_index(spans, GmsTextSpan, (*filled)++);
        GtkTextIter start, end;

        gtk_text_buffer_get_iter_at_line_offset(buffer, &start, span->row, span->start);
        gtk_text_buffer_get_iter_at_line_offset(buffer, &end, span->row,
                                                span->start + span->length);
        gtk_text_buffer_apply_tag_by_name(buffer, tag_names[span->style], &start, &end);
    }
}

gboolean gms_page_buffer_fill(GtkSourceBuffer *buffer, const GmsCodePage *page, GmsFilled *filled)
{
    add_text(GTK_TEXT_BUFFER(buffer), page->text, &filled->bytes);
    if (filled->bytes < page->text->len)
        return FALSE;
    add_spans(GTK_TEXT_BUFFER(buffer), page->spans, &filled->spans);
    if (filled->spans < page->spans->len)
        return FALSE;
    gtk_source_buffer_set_language(buffer, guess_language(page));
    return TRUE;
}
