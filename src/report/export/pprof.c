/* pprof's format is one gzipped protocol buffer. Its profile.proto defines the fields. */
#include "report/export/pprof.h"

#include <gio/gio.h>
#include <math.h>

#include "base/key-table.h"
#include "model/stack-list.h"

#define NANOSECONDS 1e9

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
};
enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum {
    MAPPING_ID = 1,
    MAPPING_START,
    MAPPING_LIMIT,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_FILES,
    MAPPING_HAS_LINES,
    MAPPING_HAS_INLINED,
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE };

typedef struct {
    const GmsTally *tally;
    GString *profile;
    GHashTable *strings; /* from text to its index */
    GmsKeyTable functions;
} Writer;

static void put_varint(GString *message, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(message, (char)(value | 0x80));
    g_string_append_c(message, (char)value);
}

static void put_number(GString *message, guint field, guint64 value)
{
    put_varint(message, field << 3 | WIRE_VARINT);
    put_varint(message, value);
}

static void put_bytes(GString *message, guint field, const char *bytes, gsize size)
{
    put_varint(message, field << 3 | WIRE_BYTES);
    put_varint(message, size);
    g_string_append_len(message, bytes, (gssize)size);
}

static void put_message(GString *message, guint field, const GString *inner)
{
    put_bytes(message, field, inner->str, inner->len);
}

/* Fields may come in any order, so each string is written when it is first used. */
static guint add_string(Writer *writer, const char *text)
{
    g_autofree char *valid = gms_text_clean(text ? text : "");
    gpointer index = NULL;

    if (!g_hash_table_lookup_extended(writer->strings, valid, NULL, &index)) {
        index = GUINT_TO_POINTER(g_hash_table_size(writer->strings));
        put_bytes(writer->profile, PROFILE_STRING, valid, strlen(valid));
        g_hash_table_insert(writer->strings, g_steal_pointer(&valid), index);
    }
    return GPOINTER_TO_UINT(index);
}

static guint64 to_value(const GmsTally *tally, double cost)
{
    return llround(tally->unit == GMS_UNIT_SECONDS ? cost * NANOSECONDS : cost);
}

static void write_value_type(Writer *writer, guint field)
{
    const GmsTally *tally = writer->tally;
    const char *name = tally->unit == GMS_UNIT_SAMPLES
                           ? "samples"
                           : tally->profile->metrics[tally->query.metric].name;
    g_autoptr(GString) type = g_string_new(NULL);

    put_number(type, VALUE_TYPE_TYPE, add_string(writer, name));
    put_number(type, VALUE_TYPE_UNIT,
               add_string(writer, tally->unit == GMS_UNIT_SECONDS ? "nanoseconds" : "count"));
    put_message(writer->profile, field, type);
}

static void write_mapping(Writer *writer, guint32 module)
{
    const GmsProgramInfo *info =
        gms_program_get_info(writer->tally->profile->modules[module].program);
    g_autoptr(GString) mapping = g_string_new(NULL);

    put_number(mapping, MAPPING_ID, module + 1);
    put_number(mapping, MAPPING_START, info->image_start);
    put_number(mapping, MAPPING_LIMIT, info->code_end);
    put_number(mapping, MAPPING_FILE, add_string(writer, info->path));
    put_number(mapping, MAPPING_BUILD_ID, add_string(writer, info->build_id));
    put_number(mapping, MAPPING_HAS_FUNCTIONS, TRUE);
    for (guint field = MAPPING_HAS_FILES; field <= MAPPING_HAS_INLINED; field++)
        put_number(mapping, field, info->has_lines);
    put_message(writer->profile, PROFILE_MAPPING, mapping);
}

/* Returns its id. A line has no file in this format, so a function is one name in one file. */
static guint32 add_function(Writer *writer, const char *name, const char *file)
{
    guint32 known = writer->functions.count;
    guint32 index = gms_key_table_add(&writer->functions, (guintptr)name, (guintptr)file, 0);

    if (index == known) {
        g_autoptr(GString) function = g_string_new(NULL);

        put_number(function, FUNCTION_ID, index + 1);
        put_number(function, FUNCTION_NAME, add_string(writer, name));
        put_number(function, FUNCTION_SYSTEM_NAME, add_string(writer, name));
        put_number(function, FUNCTION_FILE, add_string(writer, file));
        put_message(writer->profile, PROFILE_FUNCTION, function);
    }
    return index + 1;
}

static void write_location(Writer *writer, guint32 index)
{
    const GmsProfile *profile = writer->tally->profile;
    const GmsFrames *frames = gms_tally_get_frames(writer->tally, NULL);
    guint32 function = profile->locations[index].function;
    g_autoptr(GString) location = g_string_new(NULL);

    put_number(location, LOCATION_ID, index + 1);
    put_number(location, LOCATION_MAPPING,
               gms_profile_module_of(profile, function, NULL) - profile->modules + 1);
    put_number(location, LOCATION_ADDRESS, profile->locations[index].address);
    for (guint32 i = frames->first[index]; i < frames->first[index + 1]; i++) {
        const GmsFrame *frame = &frames->frames[i];
        const char *name =
            frame->inlined ? frame->inlined : gms_profile_function_name(profile, function);
        g_autoptr(GString) line = g_string_new(NULL);

        put_number(line, LINE_FUNCTION, add_function(writer, name, frame->place.file));
        put_number(line, LINE_NUMBER, frame->place.line);
        put_message(location, LOCATION_LINE, line);
    }
    put_message(writer->profile, PROFILE_LOCATION, location);
}

static void write_sample(Writer *writer, const GmsListedStack *stacks, guint32 innermost)
{
    g_autoptr(GString) sample = g_string_new(NULL);
    g_autoptr(GString) locations = g_string_new(NULL);

    for (guint32 s = innermost; s != GMS_NONE; s = stacks[s].caller)
        put_varint(locations, stacks[s].location + 1);
    put_message(sample, SAMPLE_LOCATION, locations);
    put_number(sample, SAMPLE_VALUE, to_value(writer->tally, stacks[innermost].self_cost));
    put_message(writer->profile, PROFILE_SAMPLE, sample);
}

static void write_profile(Writer *writer)
{
    const GmsTally *tally = writer->tally;
    g_autoptr(GArray) list = gms_stack_list_new(tally);
    const GmsListedStack *stacks = (const GmsListedStack *)(void *)list->data;
    g_autofree guint8 *is_written = g_new0(guint8, tally->profile->n_locations + 1);
    double end = tally->query.to > 0 ? MIN(tally->query.to, tally->profile->duration)
                                     : tally->profile->duration;

    /* The format wants the empty string first. */
    add_string(writer, "");
    write_value_type(writer, PROFILE_SAMPLE_TYPE);
    write_value_type(writer, PROFILE_PERIOD_TYPE);
    put_number(writer->profile, PROFILE_PERIOD, to_value(tally, tally->sample_cost));
    put_number(writer->profile, PROFILE_DURATION,
               llround(MAX(end - tally->query.from, 0) * NANOSECONDS));
    for (guint32 module = 0; module < tally->profile->n_modules; module++)
        write_mapping(writer, module);
    for (guint32 s = 0; s < list->len; s++) {
        if (!is_written[stacks[s].location])
            write_location(writer, stacks[s].location);
        is_written[stacks[s].location] = TRUE;
        if (stacks[s].self_cost > 0)
            write_sample(writer, stacks, s);
    }
}

gboolean gms_export_pprof(const GmsTally *tally, FILE *stream, GError **error)
{
    g_autoptr(GString) profile = g_string_new(NULL);
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {.tally = tally, .profile = profile, .strings = strings};

    write_profile(&writer);
    gms_key_table_clear(&writer.functions);

    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) packer = g_converter_output_stream_new(memory, G_CONVERTER(gzip));
    if (!g_output_stream_write_all(packer, profile->str, profile->len, NULL, NULL, error) ||
        !g_output_stream_close(packer, NULL, error))
        return FALSE;

    g_autoptr(GBytes) packed =
        g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
    fwrite(g_bytes_get_data(packed, NULL), 1, g_bytes_get_size(packed), stream);
    return TRUE;
}
