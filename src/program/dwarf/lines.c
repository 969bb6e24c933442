/* libdwarf allocates every row of a line table. For a program of 100,000 functions that takes
 * twice as long as a whole report may, so the rows are decoded here and never stored: a bookmark
 * every few rows lets a search resume the table's program close to any address. */

#include "program/dwarf/lines.h"

#include "base/text.h"
#include "program/debug-files/paths.h"
#include "program/dwarf/ranges.h"

#define ROWS_PER_BOOKMARK 24
#define MAX_ROWS_WITHOUT_LINE 16

typedef struct {
    const char *name;
    guint64 folder;
    const char *path; /* interned when first needed */
} File;

/* A row, and the program's next instruction. */
typedef struct {
    guint64 address;
    const guint8 *next;
    guint32 line;
    guint32 file : 31;
    guint32 is_statement : 1;
} Row;

typedef struct {
    guint32 first, count; /* of bookmarks */
} Sequence;

struct _GmsLineTable {
    const char *folder;
    GPtrArray *folders;
    GArray *files;

    GmsCursor program;
    guint instruction_size, first_special;
    gboolean starts_as_statement;
    const guint8 *operand_counts;
    struct {
        guint16 address;
        gint16 line;
    } steps[256]; /* of the special opcodes */

    GArray *bookmarks; /* Rows, each the first at its address */
    GArray *sequences;
    GArray *spans; /* their ids are those of sequences */
};

typedef struct {
    GmsCursor bytes;
    GmsDwarfFile *file;
    guint offset_size;
} Header;

/* Returns FALSE for a form that line tables do not use. */
static gboolean read_field(Header *header, guint64 form, const char **text, guint64 *number)
{
    GmsCursor *bytes = &header->bytes;

    switch (form) {
    case DW_FORM_string:
        *text = gms_cursor_string(bytes);
        return TRUE;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
        *text = gms_cursor_string_at(gms_dwarf_file_read(header->file, form == DW_FORM_strp
                                                                           ? GMS_DWARF_STR
                                                                           : GMS_DWARF_LINE_STR),
                                     gms_cursor_uint(bytes, header->offset_size));
        return TRUE;
    case DW_FORM_udata:
        *number = gms_cursor_uleb(bytes);
        return TRUE;
    case DW_FORM_data1:
    case DW_FORM_data2:
        *number = gms_cursor_uint(bytes, form == DW_FORM_data1 ? 1 : 2);
        return TRUE;
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_data16:
        return gms_cursor_take(bytes, form == DW_FORM_data4   ? 4
                                      : form == DW_FORM_data8 ? 8
                                                              : 16) != NULL;
    case DW_FORM_block:
        return gms_cursor_take(bytes, gms_cursor_uleb(bytes)) != NULL;
    default:
        return FALSE;
    }
}

/* DWARF 5 describes the columns of its lists of folders and files. */
static void read_described_list(Header *header, GArray *files)
{
    GmsCursor *bytes = &header->bytes;
    guint n_columns = gms_cursor_uint(bytes, 1);
    GmsCursor columns = *bytes;

    for (guint i = 0; i < 2 * n_columns; i++)
        gms_cursor_uleb(bytes);
    for (guint64 left = gms_cursor_uleb(bytes); left > 0 && n_columns > 0 && !bytes->failed;
         left--) {
        GmsCursor column = columns;
        File file = {.name = ""};
        for (guint i = 0; i < n_columns; i++) {
            guint64 content = gms_cursor_uleb(&column), number = 0;
            const char *text = "";
            bytes->failed |= !read_field(header, gms_cursor_uleb(&column), &text, &number);
            if (content == DW_LNCT_path)
                file.name = text;
            else if (content == DW_LNCT_directory_index)
                file.folder = number;
        }
        g_array_append_val(files, file);
    }
}

static void read_lists(GmsLineTable *table, Header *header)
{
    read_described_list(header, table->files);
    for (guint i = 0; i < table->files->len; i++)
        g_ptr_array_add(table->folders, (gpointer)g_array_index(table->files, File, i).name);
    /* The first is the unit's own, and the others are seen from it. */
    if (table->folders->len > 0 && *(const char *)table->folders->pdata[0]) {
        table->folder = table->folders->pdata[0];
        table->folders->pdata[0] = "";
    }
    read_described_list(header, g_array_set_size(table->files, 0));
}

/* Before DWARF 5 both lists count from 1. */
static void read_old_lists(GmsLineTable *table, GmsCursor *bytes)
{
    const char *name;

    g_ptr_array_add(table->folders, "");
    while (*(name = gms_cursor_string(bytes)))
        g_ptr_array_add(table->folders, (gpointer)name);
    g_array_append_vals(table->files, &(File){.name = ""}, 1);
    while (*(name = gms_cursor_string(bytes))) {
        File file = {.name = name, .folder = gms_cursor_uleb(bytes)};
        gms_cursor_uleb(bytes); /* time */
        gms_cursor_uleb(bytes); /* size */
        g_array_append_val(table->files, file);
    }
}

/* What follows the table's length. */
static GmsCursor find_table(GmsDwarfFile *file, guint64 offset, guint *offset_size)
{
    GmsCursor section = gms_cursor_from(gms_dwarf_file_read(file, GMS_DWARF_LINE), offset);
    guint64 length = gms_cursor_uint(&section, 4);

    *offset_size = length == G_MAXUINT32 ? 8 : 4;
    return gms_cursor_split(&section, *offset_size == 8 ? gms_cursor_uint(&section, 8) : length);
}

static gboolean is_known_version(guint version)
{
    return version >= 2 && version <= 5;
}

gboolean gms_line_table_exists(GmsDwarfFile *file, guint64 offset)
{
    guint offset_size;
    GmsCursor table = find_table(file, offset, &offset_size);

    return is_known_version(gms_cursor_uint(&table, 2));
}

static gboolean read_header(GmsLineTable *table, GmsDwarfFile *file, guint64 offset)
{
    Header header = {.file = file};
    GmsCursor *bytes = &header.bytes, *program = &table->program;

    *program = find_table(file, offset, &header.offset_size);
    guint version = gms_cursor_uint(program, 2);
    gms_cursor_take(program, version >= 5 ? 2 : 0); /* sizes of an address and a segment */
    *bytes = gms_cursor_split(program, gms_cursor_uint(program, header.offset_size));
    table->instruction_size = gms_cursor_uint(bytes, 1);
    gms_cursor_take(bytes, version >= 4 ? 1 : 0); /* operations per instruction */
    table->starts_as_statement = gms_cursor_uint(bytes, 1) != 0;
    int line_base = (int)gms_sign_extend(gms_cursor_uint(bytes, 1), 8);
    guint line_range = gms_cursor_uint(bytes, 1);
    table->first_special = gms_cursor_uint(bytes, 1);
    table->operand_counts = gms_cursor_take(bytes, (guint64)table->first_special - 1);
    if (bytes->failed || !is_known_version(version) || line_range == 0)
        return FALSE;

    for (guint opcode = table->first_special; opcode < 256; opcode++) {
        guint step = opcode - table->first_special;
        table->steps[opcode].address = step / line_range * table->instruction_size;
        table->steps[opcode].line = line_base + (int)(step % line_range);
    }
    if (version >= 5)
        read_lists(table, &header);
    else
        read_old_lists(table, bytes);
    return TRUE;
}

typedef enum { NOTHING, ROW, END_OF_SEQUENCE } Event;

static inline Event run_extended(GmsCursor *program, Row *row)
{
    GmsCursor operands = gms_cursor_split(program, gms_cursor_uleb(program));
    guint opcode = gms_cursor_uint(&operands, 1);

    if (opcode == DW_LNE_set_address)
        row->address = gms_cursor_uint(&operands, gms_cursor_left(&operands));
    return opcode == DW_LNE_end_sequence ? END_OF_SEQUENCE : NOTHING;
}

static inline Event run_standard(const GmsLineTable *table, guint opcode, GmsCursor *program,
                                 Row *row)
{
    switch (opcode) {
    case DW_LNS_copy:
        return ROW;
    case DW_LNS_advance_pc:
        row->address += gms_cursor_uleb(program) * table->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += gms_cursor_leb(program, TRUE);
        break;
    case DW_LNS_set_file:
        row->file = gms_cursor_uleb(program);
        break;
    case DW_LNS_negate_stmt:
        row->is_statement = !row->is_statement;
        break;
    case DW_LNS_const_add_pc:
        row->address += table->steps[255].address;
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += gms_cursor_uint(program, 2);
        break;
    default:
        for (guint i = 0; i < table->operand_counts[opcode - 1]; i++)
            gms_cursor_uleb(program);
    }
    return NOTHING;
}

/* Moves row on to the next. Gives NOTHING only at the end of the table. */
static inline Event advance(const GmsLineTable *table, Row *row)
{
    GmsCursor program = {row->next, table->program.end, table->program.big_endian, FALSE};
    Event event = NOTHING;

    while (event == NOTHING && program.at < program.end) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a cursor is never at NULL. */
        guint opcode = *program.at++;
        if (opcode >= table->first_special) {
            row->address += table->steps[opcode].address;
            row->line += table->steps[opcode].line;
            event = ROW;
        } else {
            event = opcode == 0 ? run_extended(&program, row)
                                : run_standard(table, opcode, &program, row);
        }
    }
    row->next = program.at;
    return event;
}

/* Returns where the next sequence starts. */
static const guint8 *read_sequence(GmsLineTable *table, const guint8 *start)
{
    Sequence sequence = {table->bookmarks->len, 0};
    Row row = {.next = start, .file = 1, .line = 1, .is_statement = table->starts_as_statement};
    guint64 highest = 0;
    guint since_bookmark = 0;

    while (advance(table, &row) == ROW) {
        if (sequence.count == 0 ||
            (++since_bookmark >= ROWS_PER_BOOKMARK && row.address > highest)) {
            Row bookmark = row; /* a copy, so that row can stay in registers */
            g_array_append_val(table->bookmarks, bookmark);
            sequence.count++;
            since_bookmark = 0;
        }
        highest = MAX(highest, row.address);
    }
    if (sequence.count > 0) {
        GmsCodeRange span = {g_array_index(table->bookmarks, Row, sequence.first).address,
                             row.address, table->sequences->len};
        g_array_append_val(table->spans, span);
        g_array_append_val(table->sequences, sequence);
    }
    return row.next;
}

GmsLineTable *gms_line_table_new(GmsDwarfFile *file, guint64 offset, const char *folder,
                                 const GmsObject *program)
{
    GmsLineTable *table = g_new0(GmsLineTable, 1);

    table->folder = folder;
    table->folders = g_ptr_array_new();
    table->files = g_array_new(FALSE, FALSE, sizeof(File));
    table->bookmarks = g_array_new(FALSE, FALSE, sizeof(Row));
    table->sequences = g_array_new(FALSE, FALSE, sizeof(Sequence));
    table->spans = gms_code_ranges_new();
    if (read_header(table, file, offset))
        for (const guint8 *at = table->program.at; at < table->program.end;)
            at = read_sequence(table, at);
    gms_code_ranges_settle(table->spans, program);
    return table;
}

void gms_line_table_free(GmsLineTable *table)
{
    g_ptr_array_unref(table->folders);
    g_array_unref(table->files);
    g_array_unref(table->bookmarks);
    g_array_unref(table->sequences);
    g_array_unref(table->spans);
    g_free(table);
}

const GArray *gms_line_table_get_spans(const GmsLineTable *table)
{
    return table->spans;
}

GmsPlace gms_line_table_place(GmsLineTable *table, guint64 file, guint32 line)
{
    /* Line 0 is for code that the compiler cannot trace to one line. */
    if (file >= table->files->len || line == 0)
        return (GmsPlace){NULL, 0};

    File *listed = &g_array_index(table->files, File, file);
    if (!listed->path && *listed->name) {
        g_autofree char *name = gms_path_resolve(
            listed->folder < table->folders->len ? table->folders->pdata[listed->folder] : NULL,
            listed->name);
        listed->path = gms_path_intern(table->folder, name);
    }
    return (GmsPlace){listed->path, listed->path ? line : 0};
}

gboolean gms_line_table_has_named(const GmsLineTable *table, const char *file)
{
    for (guint i = 0; i < table->files->len; i++)
        if (g_array_index(table->files, File, i).path == file)
            return TRUE;
    return FALSE;
}

static Row find_bookmark(const GmsLineTable *table, const Sequence *sequence, guint64 address)
{
    const Row *first = &g_array_index(table->bookmarks, Row, sequence->first);

    for (guint count = sequence->count; count > 1; count -= count / 2)
        if (first[count / 2].address <= address)
            first += count / 2;
    return *first;
}

/* A row of zeros where the table has none. */
static Row find_row(const GmsLineTable *table, guint64 address, gboolean wants_first)
{
    const GmsCodeRange *span = gms_code_ranges_find(table->spans, address);

    if (!span)
        return (Row){0};
    Row found = find_bookmark(table, &g_array_index(table->sequences, Sequence, span->id), address);
    Row next = found;
    while (!(wants_first && found.address == address && found.is_statement) &&
           advance(table, &next) == ROW && next.address <= address)
        found = next;
    return found;
}

GmsPlace gms_line_table_find(GmsLineTable *table, guint64 address, gboolean wants_first)
{
    Row row = find_row(table, address, wants_first);

    return gms_line_table_place(table, row.file, row.line);
}

GmsPlace gms_line_table_find_last(GmsLineTable *table, guint64 low, guint64 address)
{
    Row row = find_row(table, address, FALSE);

    for (guint i = 0; i < MAX_ROWS_WITHOUT_LINE && row.line == 0 && row.address > low; i++)
        row = find_row(table, row.address - 1, FALSE);
    return gms_line_table_place(table, row.file, row.line);
}
