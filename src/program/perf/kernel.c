#include "program/perf/kernel.h"

#include <elf.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/sort.h"
#include "base/text.h"
#include "program/unwind/address-space.h"

/* perf's name for the kernel. Its mapping's name goes on with a symbol, whose address it gives. */
#define PERF_KERNEL "[kernel.kallsyms]"
#define KERNEL "[kernel]"

typedef struct {
    guint64 address;
    const char *name;   /* NULL for data, which only ends the function before it */
    const char *module; /* KERNEL, or one such as "[ext4]" */
} Symbol;

struct _GmsPerfKernel {
    GmsTrace *trace;
    const GmsPerfHeader *header;
    const GmsModuleSearch *search;
    GmsAddressSpace *space;
    char *build_id; /* from the mapping, or NULL */

    /* Each boot puts the kernel elsewhere, and this symbol tells where it was. */
    char *anchor;
    guint64 anchor_address;

    gboolean is_running; /* then the list alone tells which module an address is in */
    GArray *symbols;     /* by address; NULL until the first is needed */
    char *text;          /* that they point into */
    guint64 shift;       /* from a recorded address to the list's */

    GmsKeyTable addresses;
    GArray *locations; /* of each of those */
};

GmsPerfKernel *gms_perf_kernel_new(GmsTrace *trace, const GmsPerfHeader *header,
                                   const GmsModuleSearch *search)
{
    GmsPerfKernel *kernel = g_new(GmsPerfKernel, 1);

    *kernel = (GmsPerfKernel){
        .trace = trace,
        .header = header,
        .search = search,
        .space = gms_address_space_new(),
        .locations = g_array_new(FALSE, FALSE, sizeof(guint32)),
    };
    return kernel;
}

void gms_perf_kernel_free(GmsPerfKernel *kernel)
{
    gms_address_space_free(kernel->space);
    g_free(kernel->build_id);
    g_free(kernel->anchor);
    g_clear_pointer(&kernel->symbols, g_array_unref);
    g_free(kernel->text);
    gms_key_table_clear(&kernel->addresses);
    g_array_unref(kernel->locations);
    g_free(kernel);
}

void gms_perf_kernel_map(GmsPerfKernel *kernel, const GmsPerfMap *map)
{
    if (g_str_has_prefix(map->path, PERF_KERNEL)) {
        g_free(kernel->anchor);
        g_free(kernel->build_id);
        kernel->anchor = g_strdup(map->path + strlen(PERF_KERNEL));
        kernel->anchor_address = map->offset;
        kernel->build_id = *map->build_id ? g_strdup(map->build_id) : NULL;
    } else if (*map->path == '/' || *map->path == '[') {
        /* kallsyms calls "/lib/modules/snd-hda.ko.xz" "[snd_hda]". */
        const char *file = gms_path_tail(map->path) + (*map->path == '[' && map->path[1]);
        g_autofree char *name = g_strdup_printf("[%.*s]", (int)strcspn(file, ".]"), file);
        guint32 module = gms_trace_intern_module(kernel->trace, GMS_TRACE_MODULE_KERNEL,
                                                 g_strdelimit(name, "-", '_'), NULL);
        gms_address_space_map(kernel->space, map->start, map->size, map->start, module);
    }
}

static gboolean is_running_build(const char *build_id)
{
    g_autofree char *notes = NULL;
    gsize size = 0;

    g_file_get_contents("/sys/kernel/notes", &notes, &size, NULL);
    GmsCursor cursor = gms_cursor_new((guint8 *)notes, size, G_BYTE_ORDER == G_BIG_ENDIAN);
    while (gms_cursor_left(&cursor) > 0) {
        guint64 owner_size = gms_cursor_uint(&cursor, 4), id_size = gms_cursor_uint(&cursor, 4);
        guint64 type = gms_cursor_uint(&cursor, 4);
        GmsCursor owner = gms_cursor_split(&cursor, (owner_size + 3) / 4 * 4);
        const guint8 *id = gms_cursor_take(&cursor, (id_size + 3) / 4 * 4);

        if (id && type == NT_GNU_BUILD_ID && g_str_equal(gms_cursor_string(&owner), ELF_NOTE_GNU)) {
            char running[2 * GMS_PERF_BUILD_ID_BYTES + 1];
            gms_perf_format_build_id(id, id_size, running);
            return gms_build_id_matches(build_id, running);
        }
    }
    return FALSE;
}

static char *read_copy(const char *path)
{
    GBytes *bytes = path ? gms_file_read(path, GMS_MAX_TEXT_BYTES, NULL) : NULL;
    gsize size;

    return bytes ? g_bytes_unref_to_data(bytes, &size) : NULL;
}

static int compare_symbols(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Symbol *)a)->address, ((const Symbol *)b)->address);
}

/* Takes text, whose lines are like "ffffffffc0a01000 t ext4_readdir\t[ext4]". It is of no use if
 * it lacks the anchor, or hides its addresses as zeros. */
static gboolean take_symbols(GmsPerfKernel *kernel, char *text)
{
    guint64 anchor_address = 0;

    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        Symbol symbol = {g_ascii_strtoull(line, &line, 16), NULL, KERNEL};
        if (symbol.address == 0 || line[0] != ' ' || !line[1] || line[2] != ' ')
            continue;

        char *module = line + 3;
        const char *name = strsep(&module, "\t");
        if (module)
            symbol.module = module;
        else if (g_str_equal(name, kernel->anchor))
            anchor_address = symbol.address;
        if (strchr("tTwW", line[1]) && !g_str_equal(name, "_etext"))
            symbol.name = name;
        g_array_append_val(kernel->symbols, symbol);
    }
    if (anchor_address == 0) {
        g_array_set_size(kernel->symbols, 0);
        g_free(text);
        return FALSE;
    }
    g_array_sort(kernel->symbols, compare_symbols);
    kernel->shift = anchor_address - kernel->anchor_address;
    kernel->text = text;
    return TRUE;
}

static void load_symbols(GmsPerfKernel *kernel)
{
    const char *build_id = kernel->build_id
                               ? kernel->build_id
                               : g_hash_table_lookup(kernel->header->build_ids, PERF_KERNEL);
    g_autofree char *cached = gms_perf_cache_path(build_id, "kallsyms");
    char *running = NULL;

    kernel->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    if (kernel->anchor_address == 0 || take_symbols(kernel, read_copy(cached)))
        return;
    if ((build_id ? is_running_build(build_id) : gms_perf_is_of_this_system(kernel->header)) &&
        g_file_get_contents("/proc/kallsyms", &running, NULL, NULL) &&
        take_symbols(kernel, running))
        return;
    for (const char *const *folder = kernel->search ? kernel->search->folders : NULL;
         folder && *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, "kallsyms", NULL);
        if (take_symbols(kernel, read_copy(path)))
            return;
    }
}

void gms_perf_kernel_use_running(GmsPerfKernel *kernel)
{
    char *text = NULL;

    kernel->is_running = TRUE;
    kernel->anchor = g_strdup("_stext");
    kernel->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    g_file_get_contents("/proc/kallsyms", &text, NULL, NULL);
    take_symbols(kernel, text);
    kernel->shift = 0;
}

gboolean gms_perf_kernel_has_names(const GmsPerfKernel *kernel)
{
    return kernel->text != NULL;
}

/* The last symbol at or before address, or NULL. */
static const Symbol *find_symbol(const GArray *symbols, guint64 address)
{
    guint low = 0, high = symbols->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(symbols, Symbol, middle).address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &g_array_index(symbols, Symbol, low - 1) : NULL;
}

static guint32 make_location(GmsPerfKernel *kernel, guint64 address)
{
    GmsTrace *trace = kernel->trace;
    const GmsMapping *mapping = gms_address_space_find(kernel->space, address);
    guint32 module = mapping
                         ? mapping->module
                         : gms_trace_intern_module(trace, GMS_TRACE_MODULE_KERNEL, KERNEL, NULL);

    if (!kernel->symbols)
        load_symbols(kernel);

    /* Loadable modules do not move with the kernel, so a list of another boot cannot name them. */
    const Symbol *symbol = mapping && kernel->shift != 0
                               ? NULL
                               : find_symbol(kernel->symbols, address + kernel->shift);
    if (symbol && kernel->is_running)
        module = gms_trace_intern_module(trace, GMS_TRACE_MODULE_KERNEL, symbol->module, NULL);
    if (symbol && symbol->name &&
        g_str_equal(symbol->module, g_array_index(trace->modules, GmsTraceModule, module).path))
        return gms_trace_intern_named_location(trace, module, symbol->name);
    return gms_trace_intern_location(trace, module, address);
}

guint32 gms_perf_kernel_locate(GmsPerfKernel *kernel, guint64 address)
{
    guint32 id = gms_key_table_add(&kernel->addresses, address, 0, 0);

    if (id == kernel->locations->len) {
        guint32 location = make_location(kernel, address);
        g_array_append_val(kernel->locations, location);
    }
    return g_array_index(kernel->locations, guint32, id);
}
