#include <glib/gi18n.h>
#include <math.h>

#include "app/source/pages.h"
#include "model/code/listing.h"
#include "model/code/sources.h"
#include "model/wording.h"

#define MNEMONIC_WIDTH 7
#define LONGEST_INSTRUCTION 15

typedef struct {
    GmsCodePage *page;
    const char *const *maps;
    guint32 function;
    GHashTable *sources; /* file to its lines, of which there are none if it was not found */
    const char *last_file;
    GArray *sites; /* of guint32: the function's call sites that have a measured cost */
} Writer;

static const char *source_line(Writer *writer, GmsPlace place)
{
    GPtrArray *lines = g_hash_table_lookup(writer->sources, place.file);

    if (!lines) {
        g_autoptr(GmsSource) source =
            gms_source_load(writer->page->tally->profile, writer->maps, place.file, NULL);
        g_autofree char **split = g_strsplit(source ? source->text : "", "\n", -1);

        lines = g_ptr_array_new_with_free_func(g_free);
        for (char **line = split; *line; line++)
            g_ptr_array_add(lines, g_strstrip(*line));
        g_hash_table_insert(writer->sources, (gpointer)place.file, lines);
    }
    return place.line > 0 && place.line <= lines->len ? lines->pdata[place.line - 1] : "";
}

static void add_note(Writer *writer, GmsNote note)
{
    note.row = writer->page->n_rows - 1;
    note.function = writer->function;
    g_array_append_val(writer->page->notes, note);
}

/* The file is named where it changes, and wherever there is no text to show. */
static void add_source_row(Writer *writer, GmsPlace place)
{
    const char *line = source_line(writer, place);
    g_autofree char *name = gms_text_file_name(place.file);
    g_autofree char *text = place.file != writer->last_file || !*line
                                ? g_strdup_printf("%s: %s", name, line)
                                : g_strdup(line);
    GmsNote note = gms_note_at(place);

    writer->last_file = place.file;
    gms_page_add_row(writer->page, text, strlen(text));
    gms_page_add_span(writer->page, 0, g_utf8_strlen(text, -1), GMS_SPAN_SOURCE);
    note.number = place.line;
    add_note(writer, note);
}

static GArray *list_measured_sites(const GmsTally *tally, guint32 function)
{
    const GmsProfile *profile = tally->profile;
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 i = 0; gms_profile_measures_totals(profile) && i < profile->n_sites; i++)
        if (profile->sites[i].caller == function && tally->site_costs[i] > 0)
            g_array_append_val(sites, i);
    return sites;
}

/* A call through a pointer may lead to several functions. end is the next instruction's address. */
static void note_measured_calls(Writer *writer, GmsNote *note, guint64 start, guint64 end)
{
    const GmsTally *tally = writer->page->tally;

    for (guint i = 0; i < writer->sites->len; i++) {
        guint32 index = g_array_index(writer->sites, guint32, i);
        const GmsCallSite *site = &tally->profile->sites[index];

        if (site->from <= start || site->from > end)
            continue;
        note->called_cost += tally->site_costs[index];
        gms_note_add_lead(note,
                          (GmsLead){.function = site->callee, .cost = tally->site_costs[index]});
    }
}

static void add_instruction(Writer *writer, const GmsListingRow *row, guint64 end)
{
    g_autofree char *address = g_strdup_printf("  %" G_GINT64_MODIFIER "x  ", row->address);
    g_autofree char *text =
        g_strdup_printf("%s%-*s %s", address, MNEMONIC_WIDTH, row->mnemonic, row->operands);
    GmsNote note = gms_note_at(row->place);

    g_strchomp(text);
    gms_page_add_row(writer->page, text, strlen(text));
    gms_page_add_span(writer->page, 0, strlen(address), GMS_SPAN_DIM);
    gms_page_add_span(writer->page, strlen(address), strlen(row->mnemonic), GMS_SPAN_STRONG);
    note.self_samples = row->samples;
    note.self_cost = row->cost;
    note.self_range = row->range;
    note_measured_calls(writer, &note, row->address, end);
    if (!note.leads && row->callee != GMS_NONE)
        gms_note_add_lead(&note, (GmsLead){.function = row->callee, .calls = NAN});
    add_note(writer, note);
}

static void add_jumps(GmsCodePage *page, const GmsListing *listing, const guint32 *page_rows)
{
    for (guint32 i = 0; i < listing->n_rows; i++)
        if (listing->rows[i].target != GMS_NONE)
            g_array_append_val(page->links, ((GmsLink){.from = page_rows[i],
                                                       .to = page_rows[listing->rows[i].target]}));
    gms_page_arrange_links(page);
}

GmsCodePage *gms_assembly_page_new(GmsAnalysis *analysis, const char *const *maps, guint32 function)
{
    g_autoptr(GmsListing) listing = gms_listing_new(analysis->tally, function);
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GArray) sites = list_measured_sites(analysis->tally, function);
    Writer writer = {gms_page_new(analysis, analysis->tally), maps, function, sources, NULL, sites};
    GmsProgram *program = gms_profile_module_of(analysis->scope->profile, function, NULL)->program;
    g_autofree guint32 *page_rows = g_new(guint32, listing->n_rows + 1);
    GmsPlace last = {0};

    writer.page->hottest_cost = listing->hottest_cost;
    if (!listing->disassembled)
        writer.page->problem = g_strdup_printf(
            /* Translators: Capstone is a library; %s is a kind of processor, such as RISC-V. */
            _("The installed Capstone cannot disassemble %s, so only the sampled addresses are "
              "shown."),
            gms_program_get_info(program)->arch_name);

    for (guint32 i = 0; i < listing->n_rows; i++) {
        const GmsListingRow *row = &listing->rows[i];

        if (row->place.file && !gms_place_equal(row->place, last))
            add_source_row(&writer, row->place);
        last = row->place;
        guint64 end = row->address + LONGEST_INSTRUCTION;
        add_instruction(&writer, row, i + 1 < listing->n_rows ? MIN(end, row[1].address) : end);
        page_rows[i] = writer.page->n_rows - 1;
    }
    add_jumps(writer.page, listing, page_rows);
    return writer.page;
}
