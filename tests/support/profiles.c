#include "support/profiles.h"

#include <elf.h>

#include "formats/gmon-writer.h"
#include "load/load.h"
#include "support/support.h"

/* Each made-up function calls mcount, idles where its samples go, and calls through a register. */
#define FUNCTION_BYTES 32
#define AFTER_MCOUNT 5
#define SAMPLED_AT 8
#define CALL_AT 16
#define LOAD_ADDRESS 0x400000
#define TEXT_OFFSET 128

typedef struct {
    guint rank, function, callee, count; /* callee is GMS_NONE for samples */
} Event;

struct _GmsTestJob {
    GStrv names;
    guint n_functions, n_ranks;
    GArray *events;
};

GmsProfile *gms_test_load(const char *path, ...)
{
    g_autofree char *corpus = gms_test_path("corpus");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;
    va_list arguments;

    va_start(arguments, path);
    for (; path; path = va_arg(arguments, const char *))
        g_ptr_array_add(paths, g_canonicalize_filename(path, corpus));
    va_end(arguments);
    g_ptr_array_add(paths, NULL);

    options->source_maps = g_new0(char *, 2);
    options->source_maps[0] = g_strconcat("/build/src=", corpus, "/src", NULL);
    GmsProfile *profile =
        gms_profile_load((const char *const *)paths->pdata, options, NULL, &error);
    g_assert_no_error(error);
    return profile;
}

GmsProfile *gms_test_load_in(const char *folder, const char *names, const GmsOptions *options,
                             GError **error)
{
    g_auto(GStrv) paths = g_strsplit(names, " ", -1);
    g_autoptr(GError) unexpected = NULL;

    for (char **path = paths; folder && *path; path++) {
        g_autofree char *name = *path;

        *path = g_canonicalize_filename(name, folder);
    }

    GmsProfile *profile =
        gms_profile_load((const char *const *)paths, options, NULL, error ? error : &unexpected);
    g_assert_no_error(unexpected);
    return profile;
}

guint32 gms_test_function(const GmsProfile *profile, const char *name)
{
    const char *colon = strchr(name, ':');
    g_autofree char *file =
        colon && colon[1] != ':' ? g_strdup_printf("/%.*s", (int)(colon - name), name) : NULL;

    for (guint32 f = 0; f < profile->n_functions; f++) {
        if (!g_str_equal(gms_profile_function_short_name(profile, f), file ? colon + 1 : name))
            continue;
        const char *place = file ? gms_profile_function_place(profile, f).file : NULL;
        if (!file || (place && g_str_has_suffix(place, file)))
            return f;
    }
    g_error("%s has no function %s", profile->name, name);
}

GmsTestJob *gms_test_job_new(const char *const *names)
{
    GmsTestJob *job = g_new0(GmsTestJob, 1);

    job->names = g_strdupv((char **)names);
    job->n_functions = g_strv_length(job->names);
    job->n_ranks = 1;
    job->events = g_array_new(FALSE, FALSE, sizeof(Event));
    return job;
}

void gms_test_job_call(GmsTestJob *job, guint rank, guint caller, guint callee, guint calls)
{
    Event event = {rank, caller, callee, calls};

    g_assert_cmpuint(caller, <, job->n_functions);
    job->n_ranks = MAX(job->n_ranks, rank + 1);
    g_array_append_val(job->events, event);
}

void gms_test_job_sample(GmsTestJob *job, guint rank, guint function, guint samples)
{
    gms_test_job_call(job, rank, function, GMS_NONE, samples);
}

static guint64 address_of(guint function)
{
    return LOAD_ADDRESS + TEXT_OFFSET + (guint64)function * FUNCTION_BYTES;
}

static void add_symbol(GString *symbols, GString *names, const char *name, guint64 address,
                       guint size)
{
    Elf64_Sym symbol = {
        names->len, ELF64_ST_INFO(STB_GLOBAL, size ? STT_FUNC : STT_NOTYPE), 0, 1, address, size};

    g_string_append_len(symbols, (const char *)&symbol, sizeof symbol);
    g_string_append_len(names, name, strlen(name) + 1);
}

static GString *make_executable(const GmsTestJob *job)
{
    static const char section_names[] = "\0.text\0.symtab\0.strtab";
    g_autoptr(GString) symbols = g_string_new_len((const char *)&(Elf64_Sym){0}, sizeof(Elf64_Sym));
    g_autoptr(GString) names = g_string_new_len(section_names, sizeof section_names);
    GString *file = g_string_new_len((char[TEXT_OFFSET]){0}, TEXT_OFFSET);
    char code[FUNCTION_BYTES];

    memset(code, 0x90, sizeof code);
    memcpy(code, (char[]){'\x90', '\x90', '\x90', '\xff', '\xd1'}, AFTER_MCOUNT);
    memcpy(code + CALL_AT, (char[]){'\xff', '\xd0', '\xc3'}, 3);
    for (guint f = 0; f < job->n_functions; f++) {
        g_string_append_len(file, code, sizeof code);
        add_symbol(symbols, names, job->names[f], address_of(f), FUNCTION_BYTES);
    }
    add_symbol(symbols, names, "etext", address_of(job->n_functions), 0);
    while (names->len % 8 != 0)
        g_string_append_c(names, '\0');

    gsize end = file->len;
    Elf64_Shdr sections[] = {
        {0},
        {1, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, address_of(0), TEXT_OFFSET, end - TEXT_OFFSET,
         0, 0, 16, 0},
        {7, SHT_SYMTAB, 0, 0, end, symbols->len, 3, 1, 8, sizeof(Elf64_Sym)},
        {15, SHT_STRTAB, 0, 0, end + symbols->len, names->len, 0, 0, 1, 0},
    };
    Elf64_Phdr segment = {PT_LOAD, PF_R | PF_X, 0, LOAD_ADDRESS, LOAD_ADDRESS, end, end, 4096};
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                    G_BYTE_ORDER == G_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_entry = address_of(0),
        .e_phoff = sizeof header,
        .e_shoff = end + symbols->len + names->len,
        .e_ehsize = sizeof header,
        .e_phentsize = sizeof segment,
        .e_phnum = 1,
        .e_shentsize = sizeof *sections,
        .e_shnum = G_N_ELEMENTS(sections),
        .e_shstrndx = 3,
    };
    memcpy(file->str, &header, sizeof header);
    memcpy(file->str + sizeof header, &segment, sizeof segment);
    g_string_append_len(file, symbols->str, symbols->len);
    g_string_append_len(file, names->str, names->len);
    return g_string_append_len(file, (const char *)sections, sizeof sections);
}

static void write_rank(const GmsTestJob *job, const char *path, const Event *first,
                       const Event *end)
{
    GmsGmonTarget target = {8, G_BYTE_ORDER == G_BIG_ENDIAN, FALSE};
    guint64 high = address_of(job->n_functions);
    GmsBinning binning = {LOAD_ADDRESS, high, (high - LOAD_ADDRESS) / 4, 0};
    g_autofree guint64 *samples = g_new0(guint64, binning.n_bins);
    FILE *stream = fopen(path, "we");

    g_assert_nonnull(stream);
    for (const Event *event = first; event < end; event++)
        if (event->callee == GMS_NONE)
            samples[(address_of(event->function) + SAMPLED_AT - LOAD_ADDRESS) / 4] += event->count;
    gms_gmon_write_header(stream, target);
    gms_gmon_write_histogram(stream, target, &binning, 100, samples, TRUE);
    for (const Event *event = first; event < end; event++)
        if (event->callee != GMS_NONE)
            gms_gmon_write_arc(stream, target,
                               (GmsGmonRecord){address_of(event->function) + CALL_AT,
                                               address_of(event->callee) + AFTER_MCOUNT,
                                               event->count});
    g_assert_no_errno(fclose(stream));
}

static int compare_ranks(gconstpointer a, gconstpointer b)
{
    return (int)((const Event *)a)->rank - (int)((const Event *)b)->rank;
}

char *gms_test_job_write(GmsTestJob *job)
{
    char *folder = gms_test_make_folder();
    g_autoptr(GString) executable = make_executable(job);

    g_free(gms_test_write(folder, "program", executable->str, executable->len));
    gms_test_job_sample(job, 0, 0, 0);
    g_array_sort(job->events, compare_ranks);

    const Event *next = (const Event *)(void *)job->events->data, *end = next + job->events->len;
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        g_autofree char *path = g_strdup_printf("%s/gmon.out.%u", folder, rank);
        const Event *first = next;

        while (next < end && next->rank == rank)
            next++;
        write_rank(job, path, first, next);
    }
    return folder;
}

GmsProfile *gms_test_job_load(GmsTestJob *job)
{
    g_autofree char *folder = gms_test_job_write(job);

    return gms_test_load(folder, NULL);
}

void gms_test_job_free(GmsTestJob *job)
{
    g_strfreev(job->names);
    g_array_unref(job->events);
    g_free(job);
}
