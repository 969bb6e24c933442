/* The names become the symbols of an ELF image, so that they are demangled and folded like any
 * others. Each name's own bytes stand for its code: equal names then make equal builds. */
#include "program/named.h"

#include <elf.h>

#include "program/program-private.h"

#define TEXT_SECTION ".names"

enum { NO_SECTION, TEXT, STRINGS, SYMBOLS, N_SECTIONS };

typedef struct {
    Elf64_Ehdr file;
    Elf64_Shdr sections[N_SECTIONS];
} Headers;

static GBytes *make_image(const GArray *symbols, const GString *text)
{
    gsize symbols_size = symbols->len * sizeof(Elf64_Sym), text_at = sizeof(Headers) + symbols_size;
    Headers headers = {
        .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                             G_BYTE_ORDER == G_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
                 .e_type = ET_EXEC,
                 .e_version = EV_CURRENT,
                 .e_shoff = offsetof(Headers, sections),
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_shentsize = sizeof(Elf64_Shdr),
                 .e_shnum = N_SECTIONS,
                 .e_shstrndx = STRINGS},
        .sections[TEXT] = {.sh_name = 1,
                           .sh_type = SHT_PROGBITS,
                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                           .sh_offset = text_at,
                           .sh_size = text->len},
        .sections[STRINGS] = {.sh_type = SHT_STRTAB, .sh_offset = text_at, .sh_size = text->len},
        .sections[SYMBOLS] = {.sh_type = SHT_SYMTAB,
                              .sh_offset = sizeof(Headers),
                              .sh_size = symbols_size,
                              .sh_link = STRINGS,
                              .sh_entsize = sizeof(Elf64_Sym)},
    };
    GString *image = g_string_new_len((const char *)&headers, sizeof headers);

    g_string_append_len(image, symbols->data, symbols_size);
    g_string_append_len(image, text->str, text->len);
    return g_string_free_to_bytes(image);
}

GmsProgram *gms_program_new_named(const char *path, const char *const *names, guint32 count,
                                  guint64 *addresses, GError **error)
{
    g_autoptr(GString) text = g_string_new_len("\0" TEXT_SECTION, sizeof TEXT_SECTION + 1);
    g_autoptr(GArray) symbols = g_array_new(FALSE, TRUE, sizeof(Elf64_Sym));

    g_array_set_size(symbols, count + 1);
    for (guint32 i = 0; i < count; i++) {
        addresses[i] = text->len;
        g_array_index(symbols, Elf64_Sym, i + 1) =
            (Elf64_Sym){.st_name = text->len,
                        .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                        .st_shndx = TEXT,
                        .st_value = text->len,
                        .st_size = strlen(names[i]) + 1};
        g_string_append_len(text, names[i], strlen(names[i]) + 1);
    }

    g_autoptr(GBytes) image = make_image(symbols, text);
    return gms_program_open(path, &(GmsProgramOptions){.image = image}, error);
}

gboolean gms_program_is_named(const GmsProgram *program)
{
    return program->info.arch == GMS_ARCH_OTHER &&
           gms_object_find_section(program->object, TEXT_SECTION);
}

void gms_program_set_placeholder(GmsProgram *program, guint32 function, const char *name)
{
    program->functions.kinds[function] = GMS_FUNCTION_NO_SYMBOL;
    g_free(program->names[function]);
    g_free(program->short_names[function]);
    program->names[function] = g_strdup(name);
    program->short_names[function] = g_strdup(name);
}
