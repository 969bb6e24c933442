#include "program/dwarf/units.h"

#include <glib/gi18n.h>
#include <pthread.h>

#include "base/text.h"
#include "program/debug-files/debug-file.h"
#include "program/dwarf/lines.h"
#include "program/dwarf/scopes.h"
#include "program/dwarf/split.h"

#define NO_OFFSET G_MAXUINT64

/* Nested scopes may share a range list, but not without end. */
#define RANGES_PER_BYTE 8

/* The units after so many damaged stretches are given up. */
#define MAX_TAILS 1024

struct _GmsDwarfUnit {
    GmsUnits *units;
    const char *folder;
    guint64 lines_offset, abbreviations_offset;
    guint64 split_ranges_offset; /* before DWARF 5, split units keep their ranges here */
    GmsSkeleton skeleton;

    pthread_mutex_t lock; /* for the rest, which is read or replaced when first needed */
    GmsDwarfFile *file;   /* with its entries */
    guint64 offset;
    GmsAddressing addressing;
    GmsUnitFacts facts;
    GmsLineTable *lines;
    GmsAnswer has_inlined_calls;
    GmsInlineScopes scopes;
    GHashTable *names; /* by the offset of their entry */
};

struct _GmsUnits {
    const GmsObject *program;
    GmsDwarfFile *file;
    GmsSplitFiles *split_files;
    GmsObject *supplement; /* or NULL */
    char *supplement_id;   /* NULL if it needs none */

    pthread_mutex_t lock;
    GPtrArray *all;
    gboolean is_damaged;
    GArray *spans; /* set once, atomically, when all is complete */
};

static GmsLanguage read_language(Dwarf_Die entry)
{
    enum { FORTRAN_2018 = 0x2d, ADA_2005, ADA_2012 }; /* newer than some releases of dwarf.h */

    switch (gms_entry_number(entry, DW_AT_language, 0)) {
    case 0:
        return GMS_LANGUAGE_UNKNOWN;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case FORTRAN_2018:
        return GMS_LANGUAGE_FORTRAN;
    case DW_LANG_Ada83:
    case DW_LANG_Ada95:
    case ADA_2005:
    case ADA_2012:
        return GMS_LANGUAGE_ADA;
    default:
        return GMS_LANGUAGE_OTHER;
    }
}

static GmsUnitFacts read_facts(GmsDwarfFile *file, Dwarf_Die entry)
{
    const char *producer = gms_entry_text(file, entry, DW_AT_producer);

    return (GmsUnitFacts){producer ? producer : "", read_language(entry)};
}

static void set_ranges(GmsAddressing *addressing, GmsCursor ranges, guint64 index)
{
    addressing->ranges = ranges;
    addressing->ranges_index = index;
    addressing->budget = RANGES_PER_BYTE * (guint64)gms_cursor_left(&ranges);
}

static GmsAddressing read_addressing(GmsDwarfFile *file, Dwarf_Die entry,
                                     const GmsUnitHeader *header)
{
    gboolean is_new = header->version >= 5;
    guint64 addresses = gms_entry_number(entry, is_new ? DW_AT_addr_base : DW_AT_GNU_addr_base, 0);
    GmsAddressing addressing = {
        .version = header->version,
        .address_size = header->address_size,
        .offset_size = header->offset_size,
        .addresses = gms_cursor_from(gms_dwarf_file_read(file, GMS_DWARF_ADDR), addresses),
    };

    set_ranges(&addressing,
               gms_dwarf_file_read(file, is_new ? GMS_DWARF_RNGLISTS : GMS_DWARF_RANGES),
               gms_entry_number(entry, DW_AT_rnglists_base, 0));
    gms_entry_address(entry, DW_AT_low_pc, &addressing, &addressing.base_address);
    return addressing;
}

static GmsDwarfUnit *read_unit(GmsUnits *units, GmsDwarfFile *file, Dwarf_Die entry,
                               const GmsUnitHeader *header)
{
    GmsDwarfUnit *unit = g_new(GmsDwarfUnit, 1);

    *unit = (GmsDwarfUnit){
        .units = units,
        .folder = gms_entry_text(file, entry, DW_AT_comp_dir),
        .lines_offset = gms_entry_number(entry, DW_AT_stmt_list, NO_OFFSET),
        .abbreviations_offset = header->abbreviations,
        .split_ranges_offset = gms_entry_number(entry, DW_AT_GNU_ranges_base, 0),
        .skeleton = {gms_entry_text(file, entry,
                                    header->version >= 5 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name),
                     header->id},
        .file = file,
        .offset = gms_entry_offset(entry),
        .addressing = read_addressing(units->file, entry, header),
        .facts = read_facts(file, entry),
    };
    pthread_mutex_init(&unit->lock, NULL);
    return unit;
}

static void free_unit(gpointer data)
{
    GmsDwarfUnit *unit = data;

    g_clear_pointer(&unit->lines, gms_line_table_free);
    g_clear_pointer(&unit->names, g_hash_table_unref);
    gms_inline_scopes_clear(&unit->scopes);
    pthread_mutex_destroy(&unit->lock);
    g_free(unit);
}

static GmsLineTable *get_lines(GmsDwarfUnit *unit)
{
    if (!unit->lines)
        unit->lines = gms_line_table_new(unit->units->file, unit->lines_offset, unit->folder,
                                         unit->units->program);
    return unit->lines;
}

/* DWARF 2 cannot say where a unit in several sections lies, but its line table can. */
static void add_spans_of_lines(GmsDwarfUnit *unit, guint32 number, GArray *spans)
{
    const GArray *described = gms_line_table_get_spans(get_lines(unit));

    for (guint i = 0; i < described->len; i++) {
        GmsCodeRange span = g_array_index(described, GmsCodeRange, i);
        span.id = number;
        g_array_append_val(spans, span);
    }
}

typedef struct {
    GmsUnits *units;
    GArray *spans;
    GHashTable *seen_tables;
    guint64 last_start, end; /* of the last unit that was read, in the whole section */
} Listing;

static void add_unit(Listing *listing, GmsDwarfFile *file, Dwarf_Die entry,
                     const GmsUnitHeader *header)
{
    GmsUnits *units = listing->units;
    GmsDwarfUnit *unit = read_unit(units, file, entry, header);
    GmsAddressing addressing = unit->addressing;
    guint32 number = units->all->len;

    g_ptr_array_add(units->all, unit);
    units->is_damaged |=
        unit->lines_offset != NO_OFFSET && !gms_line_table_exists(units->file, unit->lines_offset);
    addressing.budget -= MIN(addressing.budget, listing->spans->len);
    if (!gms_entry_add_spans(entry, &addressing, number, listing->spans) &&
        g_hash_table_add(listing->seen_tables, &unit->lines_offset))
        add_spans_of_lines(unit, number, listing->spans);
}

/* Adds the units of the file, or of its tail at start, up to a damaged one. */
static void add_units(Listing *listing, GmsDwarfFile *file, guint64 start)
{
    Dwarf_Debug instance = gms_dwarf_file_borrow(file);
    GmsUnitHeader header;

    listing->last_start = listing->end = start;
    for (Dwarf_Die entry; (entry = gms_entry_next_unit(instance, &header)); gms_entry_free(entry)) {
        guint tag = gms_entry_tag(entry);
        listing->units->is_damaged |= start + header.start != listing->end;
        listing->last_start = start + header.start;
        listing->end = start + header.end;
        if (tag == DW_TAG_compile_unit || tag == DW_TAG_skeleton_unit)
            add_unit(listing, file, entry, &header);
    }
    gms_dwarf_file_return(file, instance);
}

/* Linkers may pad a section with zeros. */
static gboolean is_at_end(GmsCursor rest)
{
    while (gms_cursor_left(&rest) > 0)
        if (gms_cursor_uint(&rest, 1) != 0)
            return FALSE;
    return TRUE;
}

static GArray *read_units(GmsUnits *units)
{
    g_autoptr(GHashTable) seen_tables = g_hash_table_new(g_int64_hash, g_int64_equal);
    Listing listing = {units, gms_code_ranges_new(), seen_tables, 0, 0};
    GmsCursor section = gms_dwarf_file_read(units->file, GMS_DWARF_INFO);

    add_units(&listing, units->file, 0);
    for (guint i = 0; i < MAX_TAILS && !is_at_end(gms_cursor_from(section, listing.end)); i++) {
        /* The damage may be in the length of the last unit that seemed sound. */
        guint64 next = gms_entry_search_for_unit(units->file, listing.last_start + 1);
        units->is_damaged = TRUE;
        if (next == gms_cursor_left(&section))
            break;
        add_units(&listing, gms_dwarf_file_add_tail(units->file, next), next);
    }
    gms_code_ranges_settle(listing.spans, units->program);
    return listing.spans;
}

static const GArray *get_spans(GmsUnits *units)
{
    if (!g_atomic_pointer_get(&units->spans)) {
        pthread_mutex_lock(&units->lock);
        if (!g_atomic_pointer_get(&units->spans))
            g_atomic_pointer_set(&units->spans, read_units(units));
        pthread_mutex_unlock(&units->lock);
    }
    return g_atomic_pointer_get(&units->spans);
}

/* Makes a split unit's entries stand in for its skeleton. */
static void join_split(GmsDwarfUnit *unit)
{
    if (!unit->skeleton.name)
        return;
    GmsSplitUnit split =
        gms_split_files_find(unit->units->split_files, &unit->skeleton, unit->folder);
    GmsAddressing *addressing = &unit->addressing;

    unit->skeleton.name = NULL;
    if (!split.file)
        return;
    unit->file = split.file;
    unit->offset = split.offset;
    unit->has_inlined_calls = GMS_YES;
    if (addressing->version >= 5)
        set_ranges(addressing, gms_dwarf_file_read(split.file, GMS_DWARF_RNGLISTS),
                   addressing->offset_size == 8 ? 20 : 12); /* the size of their header */
    else
        set_ranges(addressing, gms_cursor_from(addressing->ranges, unit->split_ranges_offset), 0);

    Dwarf_Debug instance = gms_dwarf_file_borrow(unit->file);
    Dwarf_Die entry = gms_entry_at(instance, unit->offset);
    if (entry)
        unit->facts = read_facts(unit->file, entry);
    gms_entry_free(entry);
    gms_dwarf_file_return(unit->file, instance);
}

static gboolean has_inlined_calls(GmsDwarfUnit *unit)
{
    join_split(unit);
    if (unit->has_inlined_calls == GMS_UNKNOWN) {
        GmsCursor table = gms_cursor_from(gms_dwarf_file_read(unit->file, GMS_DWARF_ABBREV),
                                          unit->abbreviations_offset);
        unit->has_inlined_calls = gms_inline_scopes_may_be_inlined(table) ? GMS_YES : GMS_NO;
    }
    return unit->has_inlined_calls == GMS_YES;
}

static const GmsInlineScope *get_scope(const GmsDwarfUnit *unit, guint32 id)
{
    return id != GMS_NONE ? &g_array_index(unit->scopes.scopes, GmsInlineScope, id) : NULL;
}

/* The stretch around address that lies in one scope, or NULL. */
static const GmsCodeRange *find_scope_span(GmsDwarfUnit *unit, guint64 address)
{
    if (!unit->scopes.spans) {
        join_split(unit);
        gms_inline_scopes_read(&unit->scopes, unit->file, unit->offset, unit->addressing,
                               gms_line_table_get_spans(get_lines(unit)));
        unit->names = g_hash_table_new(g_int64_hash, g_int64_equal);
    }
    return gms_code_ranges_find(unit->scopes.spans, address);
}

/* The innermost one at address, or NULL. */
static const GmsInlineScope *find_scope(GmsDwarfUnit *unit, guint64 address)
{
    const GmsCodeRange *span = find_scope_span(unit, address);

    return get_scope(unit, span ? span->id : GMS_NONE);
}

static const char *get_name(GmsDwarfUnit *unit, const GmsInlineScope *scope)
{
    gpointer name;

    if (!g_hash_table_lookup_extended(unit->names, &scope->origin, NULL, &name)) {
        name = (gpointer)gms_entry_function_name(unit->file, scope->origin, unit->facts.language);
        g_hash_table_insert(unit->names, (gpointer)&scope->origin, name);
    }
    return name;
}

/* Clang gives line 0 to code that it moved or merged. As in debuggers, that continues the line
 * before it, but only within one function or inlined call. */
static GmsPlace find_place(GmsDwarfUnit *unit, guint64 address)
{
    GmsPlace place = gms_line_table_find(get_lines(unit), address, FALSE);
    const GmsCodeRange *span = place.file ? NULL : find_scope_span(unit, address);

    return span ? gms_line_table_find_last(unit->lines, span->start, address) : place;
}

void gms_unit_add_frames(GmsDwarfUnit *unit, guint64 address, GArray *frames)
{
    pthread_mutex_lock(&unit->lock);
    GmsFrame frame = {find_place(unit, address), NULL};
    const GmsInlineScope *scope = has_inlined_calls(unit) ? find_scope(unit, address) : NULL;

    for (; scope && scope->caller != GMS_NONE; scope = get_scope(unit, scope->caller)) {
        const char *name = get_name(unit, scope);
        /* Clang wraps an OpenMP body in a function of its own making. */
        if (name && g_str_has_prefix(name, ".omp_"))
            break;
        frame.inlined = name ? name : gms_text_intern(_("(unnamed)"));
        g_array_append_val(frames, frame);
        frame =
            (GmsFrame){gms_line_table_place(unit->lines, scope->call_file, scope->call_line), NULL};
    }
    g_array_append_val(frames, frame);
    pthread_mutex_unlock(&unit->lock);
}

GmsPlace gms_unit_find_place(GmsDwarfUnit *unit, guint64 address)
{
    pthread_mutex_lock(&unit->lock);
    GmsPlace place = find_place(unit, address);
    pthread_mutex_unlock(&unit->lock);
    return place;
}

GmsPlace gms_unit_find_opening(GmsDwarfUnit *unit, guint64 entry)
{
    pthread_mutex_lock(&unit->lock);
    GmsPlace place = gms_line_table_find(get_lines(unit), entry, TRUE);
    pthread_mutex_unlock(&unit->lock);
    return place;
}

const char *gms_unit_function_name(GmsDwarfUnit *unit, guint64 address)
{
    pthread_mutex_lock(&unit->lock);
    const GmsInlineScope *scope = find_scope(unit, address);
    while (scope && scope->caller != GMS_NONE)
        scope = get_scope(unit, scope->caller);
    const char *name = scope ? get_name(unit, scope) : NULL;
    pthread_mutex_unlock(&unit->lock);
    return name;
}

GmsUnitFacts gms_unit_get_facts(GmsDwarfUnit *unit)
{
    pthread_mutex_lock(&unit->lock);
    join_split(unit);
    GmsUnitFacts facts = unit->facts;
    pthread_mutex_unlock(&unit->lock);
    return facts;
}

GmsUnits *gms_units_new(const GmsObject *program, const GmsObject *source,
                        const GmsProgramOptions *options)
{
    GmsDwarfFile *file = gms_dwarf_file_new(source, FALSE);

    if (!(gms_dwarf_file_has(file, GMS_DWARF_INFO) && gms_dwarf_file_has(file, GMS_DWARF_LINE)) &&
        !gms_dwarf_file_get_faults(file)) {
        gms_dwarf_file_free(file);
        return NULL;
    }
    GmsUnits *units = g_new0(GmsUnits, 1);
    units->program = program;
    units->file = file;
    units->split_files = gms_split_files_new(program, options);
    units->supplement = gms_debug_file_find_supplement(source, options, &units->supplement_id);
    if (units->supplement)
        gms_dwarf_file_set_supplement(file, gms_dwarf_file_new(units->supplement, FALSE));
    units->all = g_ptr_array_new_with_free_func(free_unit);
    pthread_mutex_init(&units->lock, NULL);
    return units;
}

void gms_units_free(GmsUnits *units)
{
    g_clear_pointer(&units->spans, g_array_unref);
    g_ptr_array_unref(units->all);
    gms_split_files_free(units->split_files);
    gms_dwarf_file_free(units->file);
    gms_object_free(units->supplement);
    g_free(units->supplement_id);
    pthread_mutex_destroy(&units->lock);
    g_free(units);
}

guint32 gms_units_find(GmsUnits *units, guint64 address)
{
    const GmsCodeRange *span = gms_code_ranges_find(get_spans(units), address);

    return span ? span->id : GMS_NONE;
}

GmsDwarfUnit *gms_units_get(GmsUnits *units, guint32 number)
{
    return units->all->pdata[number];
}

GmsDebugFaults gms_units_get_faults(GmsUnits *units)
{
    get_spans(units);
    GmsDebugFaults faults = gms_dwarf_file_get_faults(units->file);

    /* Without one of their sections, sound units look damaged. */
    if (units->is_damaged && !(faults & GMS_DEBUG_PAST_LIMIT))
        faults |= GMS_DEBUG_DAMAGED;
    return faults | (gms_units_get_missing_supplement(units) ? GMS_DEBUG_NO_SUPPLEMENT : 0);
}

const char *gms_units_get_missing_supplement(const GmsUnits *units)
{
    return units->supplement ? NULL : units->supplement_id;
}

gboolean gms_units_have_named(GmsUnits *units, const char *file)
{
    gboolean found = FALSE;

    for (guint i = 0; g_atomic_pointer_get(&units->spans) && i < units->all->len && !found; i++) {
        GmsDwarfUnit *unit = units->all->pdata[i];
        pthread_mutex_lock(&unit->lock);
        found = unit->lines && gms_line_table_has_named(unit->lines, file);
        pthread_mutex_unlock(&unit->lock);
    }
    return found;
}

void gms_units_list_files(GmsUnits *units, GStrvBuilder *paths)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    if (units->supplement)
        g_strv_builder_add(paths, units->supplement->info.path);
    g_hash_table_add(listed, (gpointer)gms_dwarf_file_get_path(units->file));
    get_spans(units);
    for (guint i = 0; i < units->all->len; i++) {
        GmsDwarfUnit *unit = units->all->pdata[i];
        pthread_mutex_lock(&unit->lock);
        join_split(unit);
        const char *path = gms_dwarf_file_get_path(unit->file);
        if (g_hash_table_add(listed, (gpointer)path))
            g_strv_builder_add(paths, path);
        pthread_mutex_unlock(&unit->lock);
    }
}
