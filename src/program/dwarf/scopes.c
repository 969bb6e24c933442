#include "program/dwarf/scopes.h"

/* Compilers stop inlining long before this. */
#define MAX_DEPTH 2048

/* An entry whose siblings are still to be read. */
typedef struct {
    Dwarf_Die entry;
    guint32 scope; /* that it lies in; GMS_NONE outside code that the program has */
    gboolean is_in_function;
} Level;

typedef struct {
    GmsInlineScopes *scopes;
    GmsDwarfFile *file;
    GmsAddressing addressing;
    const GArray *code;
} Walk;

/* A function at 0 was discarded, unless the unit has code there that it fits. */
static gboolean is_linked(const Walk *walk, const GmsCodeRange *span)
{
    const GmsCodeRange *code = gms_code_ranges_find(walk->code, span->start);

    if (!code || !gms_code_range_is_doubtful(span->start))
        return code != NULL;
    return walk->code->len > 1 ? span->end == code->end : span->end <= code->end;
}

/* Returns the new scope, or GMS_NONE if the entry has no code. */
static guint32 add_scope(Walk *walk, Dwarf_Die entry, guint32 caller)
{
    GArray *spans = walk->scopes->spans;
    guint32 id = walk->scopes->scopes->len, first = spans->len;
    GmsInlineScope scope = {.origin = gms_entry_offset(entry), .caller = caller};

    gms_entry_add_spans(entry, &walk->addressing, id, spans);
    if (spans->len == first)
        return GMS_NONE;
    if (caller != GMS_NONE) {
        guint64 origin = gms_entry_reference(walk->file, entry, DW_AT_abstract_origin);
        scope.origin = origin != 0 ? origin : scope.origin;
        scope.call_file = gms_entry_number(entry, DW_AT_call_file, G_MAXUINT32);
        scope.call_line = gms_entry_number(entry, DW_AT_call_line, 0);
    } else if (!is_linked(walk, &g_array_index(spans, GmsCodeRange, first))) {
        g_array_set_size(spans, first);
        return GMS_NONE;
    }
    g_array_append_val(walk->scopes->scopes, scope);
    return id;
}

/* Most entries are members of classes. Only local classes and closures hold code. */
static gboolean may_hold_code(const Walk *walk, const Level *level)
{
    const char *name =
        level->is_in_function ? NULL : gms_entry_text(walk->file, level->entry, DW_AT_name);

    return !name || name[0] == '<';
}

/* Returns whether to read its children, and sets *inner for them. */
static gboolean visit(Walk *walk, const Level *level, Level *inner)
{
    *inner = (Level){NULL, level->scope, level->is_in_function};
    switch (gms_entry_tag(level->entry)) {
    case DW_TAG_subprogram:
        inner->scope = add_scope(walk, level->entry, GMS_NONE);
        inner->is_in_function = TRUE;
        return TRUE;
    case DW_TAG_inlined_subroutine:
        if (level->scope != GMS_NONE)
            inner->scope = add_scope(walk, level->entry, level->scope);
        return inner->scope != GMS_NONE;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return may_hold_code(walk, level);
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
        return TRUE;
    default:
        return FALSE;
    }
}

/* Frees entry. A sibling that lies before the last entry read would make a loop. */
static Dwarf_Die take_sibling(Dwarf_Debug instance, Dwarf_Die entry, guint64 last_offset)
{
    Dwarf_Die sibling = NULL;

    if (dwarf_siblingof_b(instance, entry, TRUE, &sibling, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        sibling = NULL;
    else if (gms_entry_offset(sibling) <= last_offset)
        g_clear_pointer(&sibling, gms_entry_free);
    gms_entry_free(entry);
    return sibling;
}

static void walk_entries(Walk *walk, Dwarf_Debug instance, Dwarf_Die unit)
{
    g_autofree Level *levels = g_new(Level, MAX_DEPTH + 1);
    guint depth = 0;

    levels[0] = (Level){NULL, GMS_NONE, FALSE};
    if (dwarf_child(unit, &levels[0].entry, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return;
    while (levels[depth].entry) {
        Level *level = &levels[depth];
        guint64 offset = gms_entry_offset(level->entry);
        if (depth < MAX_DEPTH && visit(walk, level, level + 1) &&
            dwarf_child(level->entry, &level[1].entry, GMS_DWARF_IGNORE_ERROR) == DW_DLV_OK) {
            depth++;
            continue;
        }
        while (!(levels[depth].entry = take_sibling(instance, levels[depth].entry, offset)) &&
               depth > 0)
            depth--;
    }
}

/* Gives the code from *reached up to limit to the innermost of the spans that are open. */
static void close_spans(GArray *open, guint64 *reached, guint64 limit, GArray *flat)
{
    while (open->len > 0 && *reached < limit) {
        GmsCodeRange span = g_array_index(open, GmsCodeRange, open->len - 1);
        if (span.end <= limit)
            g_array_set_size(open, open->len - 1);
        if (span.end <= *reached)
            continue;
        span.start = *reached;
        span.end = *reached = MIN(span.end, limit);
        g_array_append_val(flat, span);
    }
    *reached = limit;
}

/* Of spans with one start the inner comes later, as its entry does. */
static GArray *flatten(GArray *nested)
{
    g_autoptr(GArray) open = gms_code_ranges_new();
    GArray *flat = gms_code_ranges_new();
    guint64 reached = 0;

    gms_code_ranges_sort(nested);
    for (guint i = 0; i < nested->len; i++) {
        const GmsCodeRange *span = &g_array_index(nested, GmsCodeRange, i);
        close_spans(open, &reached, span->start, flat);
        g_array_append_vals(open, span, 1);
    }
    close_spans(open, &reached, G_MAXUINT64, flat);
    return flat;
}

void gms_inline_scopes_read(GmsInlineScopes *scopes, GmsDwarfFile *file, guint64 unit_offset,
                            GmsAddressing addressing, const GArray *code)
{
    Dwarf_Debug instance = gms_dwarf_file_borrow(file);
    Dwarf_Die unit = gms_entry_at(instance, unit_offset);
    g_autoptr(GArray) nested = gms_code_ranges_new();
    Walk walk = {scopes, file, addressing, code};

    *scopes = (GmsInlineScopes){g_array_new(FALSE, FALSE, sizeof(GmsInlineScope)), nested};
    if (unit)
        walk_entries(&walk, instance, unit);
    gms_entry_free(unit);
    gms_dwarf_file_return(file, instance);
    scopes->spans = flatten(nested);
}

void gms_inline_scopes_clear(GmsInlineScopes *scopes)
{
    g_clear_pointer(&scopes->scopes, g_array_unref);
    g_clear_pointer(&scopes->spans, g_array_unref);
}

gboolean gms_inline_scopes_may_be_inlined(GmsCursor abbreviations)
{
    while (gms_cursor_uleb(&abbreviations) != 0) {
        if (gms_cursor_uleb(&abbreviations) == DW_TAG_inlined_subroutine)
            return TRUE;
        gms_cursor_take(&abbreviations, 1); /* whether it has children */
        for (guint64 attribute = 1; attribute != 0;) {
            attribute = gms_cursor_uleb(&abbreviations);
            if (gms_cursor_uleb(&abbreviations) == DW_FORM_implicit_const)
                gms_cursor_uleb(&abbreviations);
        }
    }
    return FALSE;
}
