#include "formats/job/core-file.h"

#include <glib/gi18n.h>

#include "base/ids.h"
#include "formats/job/reader.h"
#include "formats/job/scan.h"

typedef enum {
    IN_DETAILS,
    IN_STACK,    /* between +++STACK and ---STACK */
    IN_CHAIN,    /* after "Function Call Chain" */
    AFTER_CHAIN, /* past other text, in a chain that nothing closed */
} Section;

typedef struct {
    GmsReader *reader;
    GmsCoreFile *file;
    Section section;
    GmsCoreThread thread;
    guint64 fault;
} Parser;

static gboolean is_stack_title(const char *line)
{
    return gms_scan_ended(gms_scan(line, "+++stack"));
}

static gboolean is_stack_heading(const char *line)
{
    return gms_scan(line, "frame address") != NULL;
}

static gboolean is_chain_title(const char *line)
{
    const char *rest = gms_scan(line, "function call chain");

    return gms_scan_ended(rest) || gms_scan_ended(gms_scan(rest, ":"));
}

/* An address alone, or after that of its frame. A word such as "added" is not one. */
static gboolean scan_row(const char *line, guint64 *address)
{
    const char *rest = gms_scan(line, "%x", address);

    if (rest && *rest)
        rest = gms_scan(rest, "%x", address);
    return gms_scan_ended(rest) && (gms_scan(line, "0x") || strlen(line) >= strlen("01234567"));
}

gboolean gms_core_file_shows_at(const char *previous, const char *line)
{
    guint64 address;
    guint32 rank;

    if (gms_scan(line, "+++parallel tools consortium lightweight corefile") ||
        gms_scan(line, "+++id rank : %u ,", &rank))
        return TRUE;
    if (is_stack_title(previous))
        return is_stack_heading(line) || scan_row(line, &address);
    return is_chain_title(previous) && gms_scan(line, "0x") && scan_row(line, &address);
}

static void start_thread(Parser *parser, guint32 rank)
{
    parser->section = IN_DETAILS;
    parser->thread = (GmsCoreThread){.rank = rank, .first_address = parser->file->addresses->len};
}

static void start_stack(Parser *parser, Section section)
{
    parser->section = section;
    if (parser->thread.has_fault)
        g_array_append_val(parser->file->addresses, parser->fault);
}

static void end_stack(Parser *parser)
{
    GmsCoreThread *thread = &parser->thread;

    thread->n_addresses = parser->file->addresses->len - thread->first_address;
    if (thread->n_addresses > 0)
        g_array_append_val(parser->file->threads, *thread);
    start_thread(parser, thread->rank);
}

static void add_address(Parser *parser, guint64 address)
{
    GArray *addresses = parser->file->addresses;
    gboolean repeats_fault = parser->section == IN_CHAIN && parser->thread.has_fault &&
                             addresses->len == parser->thread.first_address + 1 &&
                             address == parser->fault;

    /* The outermost frame has no caller, and so a return address of 0. */
    if (address != 0 && !repeats_fault)
        g_array_append_val(addresses, address);
}

/* "signal 0x0000000b (11) (SIGSEGV)", or "signal.....0x0000000b (SIGSEGV - segmentation ...)". */
static void read_signal(GmsCoreThread *thread, const char *text)
{
    const char *name = gms_scan_find(text, "(sig");
    guint64 number;

    if (gms_scan(text + strspn(text, ".: \t"), "0x%x", &number) && number < G_MAXUINT16)
        thread->signal = number;
    memset(thread->signal_name, 0, sizeof thread->signal_name);
    for (guint i = 0; name && g_ascii_isalnum(name[i + 1]) && i + 1 < sizeof thread->signal_name;
         i++)
        thread->signal_name[i] = g_ascii_toupper(name[i + 1]);
}

static gboolean read_detail(Parser *parser, const char *line, GError **error)
{
    const char *rest;

    if ((rest = gms_scan(line, "+++id"))) {
        start_thread(parser, GMS_NONE);
        rest = gms_scan(rest, "rank :");
        if (rest && !gms_scan(rest, "%u", &parser->thread.rank))
            return gms_reader_fail(parser->reader, error, _("expected the number of a rank"));
    } else if ((rest = gms_scan(line, "***fault encountered unhandled signal")) ||
               (rest = gms_scan(line, "software signal"))) {
        read_signal(&parser->thread, rest);
    } else if ((rest = gms_scan(line, "while executing instruction at"))) {
        if (!gms_scan(rest + strspn(rest, ".: \t"), "%x", &parser->fault))
            return gms_reader_fail(parser->reader, error, _("expected an address"));
        parser->thread.has_fault = TRUE;
    } else if (is_stack_title(line)) {
        start_stack(parser, IN_STACK);
    } else if (is_chain_title(line)) {
        start_stack(parser, IN_CHAIN);
    }
    return TRUE;
}

static gboolean read_line(Parser *parser, const char *line, GError **error)
{
    guint64 address;

    if (parser->section == IN_DETAILS)
        return read_detail(parser, line, error);

    if (gms_scan(line, "---stack") || gms_scan(line, "end of stack")) {
        end_stack(parser);
    } else if (scan_row(line, &address)) {
        if (parser->section == AFTER_CHAIN)
            return gms_reader_fail(parser->reader, error,
                                   _("other text interrupts the stack above this line"));
        add_address(parser, address);
    } else if (parser->section != IN_STACK && !gms_scan(line, "0x")) {
        parser->section = AFTER_CHAIN;
    } else if (!is_stack_heading(line) && *line != '#') {
        return gms_reader_fail(parser->reader, error, _("expected an address"));
    }
    return TRUE;
}

GmsCoreFile *gms_core_file_parse(const char *name, const guint8 *data, gsize size, GError **error)
{
    g_autoptr(GmsReader) reader = gms_reader_new(name, data, size);
    g_autoptr(GmsCoreFile) file = g_new0(GmsCoreFile, 1);
    g_autoptr(GError) problem = NULL;
    Parser parser = {.reader = reader, .file = file};

    file->threads = g_array_new(FALSE, FALSE, sizeof(GmsCoreThread));
    file->addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    start_thread(&parser, GMS_NONE);
    for (const char *line; (line = gms_reader_next(reader));)
        if (!read_line(&parser, line, error))
            return NULL;

    if (parser.section == IN_STACK) {
        g_array_set_size(file->addresses, parser.thread.first_address);
        gms_reader_fail(reader, &problem, _("the file ends in the middle of a stack"));
    } else {
        end_stack(&parser);
    }
    if (file->threads->len == 0) {
        if (!problem)
            gms_reader_fail(reader, &problem, _("the file ends without a stack"));
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    file->warning = problem ? g_strdup(problem->message) : NULL;
    return g_steal_pointer(&file);
}

void gms_core_file_free(GmsCoreFile *file)
{
    g_array_unref(file->threads);
    g_array_unref(file->addresses);
    g_free(file->warning);
    g_free(file);
}
