#pragma once

#include "program/names/suffix.h"
#include "program/object.h"

/* The code symbols of a program, whatever its format, before they become functions. */

typedef enum {
    GMS_SYMBOL_LOCAL = 1 << 0,
    GMS_SYMBOL_WEAK = 1 << 1,
    GMS_SYMBOL_LABEL = 1 << 2, /* not declared to be a function */
    GMS_SYMBOL_THUMB = 1 << 3,
    GMS_SYMBOL_STUB = 1 << 4,
    GMS_SYMBOL_OVERHEAD = 1 << 5,
    GMS_SYMBOL_DOTTED = 1 << 6,   /* so it may have a compiler's suffix */
    GMS_SYMBOL_RESOLVER = 1 << 7, /* picks one of several implementations when loaded */
} GmsSymbolFlags;

typedef struct {
    guint64 address;
    const char *name;
    guint32 length; /* of name */
    guint32 size;   /* 0 when unknown */
    guint32 file;   /* for a static symbol its index in files; else 0 */
    guint32 flags;
} GmsSymbol;

typedef struct {
    const GmsObject *object; /* the one with the code */
    GArray *list;
    GPtrArray *files;   /* the names of source files; the first is "" */
    GArray *data_marks; /* sorted GmsKeyed: an address in the code, and whether data starts there */
    GStringChunk *strings;
    guint64 name_budget;
    gboolean past_limit; /* a name was too long */
    gboolean uses_mcount, uses_mpi, uses_fortran, uses_ada;
    guint roles;         /* the GmsSymbolRole flags of all that is defined or imported */
    GHashTable *imports; /* their names, by the slot where the loader puts their address */
    guint64 etext;
    guint64 mcount_slot; /* where the loader puts mcount's address, or 0 */
} GmsSymbols;

/* table is object itself, or its debug file. */
GmsSymbols *gms_symbols_read(const GmsObject *object, const GmsObject *table);
void gms_symbols_free(GmsSymbols *symbols);

static inline GmsSuffix gms_symbol_get_suffix(const GmsSymbol *symbol)
{
    gboolean may_have_one =
        (symbol->flags & (GMS_SYMBOL_DOTTED | GMS_SYMBOL_STUB)) == GMS_SYMBOL_DOTTED;

    return may_have_one ? gms_suffix_parse(symbol->name) : gms_suffix_none(symbol->length);
}

/* What a linker's stub leads to, or NULL if the symbol does not name a stub. */
char *gms_symbol_stub_target(const char *name);

/* For the readers of each format. */
void gms_elf_read_symbols(GmsSymbols *symbols, const GmsObject *table);
void gms_elf_read_stubs(GmsSymbols *symbols);
void gms_pe_read_symbols(GmsSymbols *symbols, const GmsObject *table);
/* The string at offset in a table, or "" if there is none or it is past the limits. */
const char *gms_symbols_name_at(GmsSymbols *symbols, GmsCursor table, guint64 offset);
/* Returns the file's index. */
guint32 gms_symbols_add_file(GmsSymbols *symbols, const char *name);
/* Sets the symbol's length, and the flags that follow from its name. */
void gms_symbols_add(GmsSymbols *symbols, GmsSymbol symbol);
/* Learns what a name that is defined or imported tells of the program. Returns whether it is one
 * of mcount's. */
gboolean gms_symbols_note(GmsSymbols *symbols, const char *name, guint64 value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSymbols, gms_symbols_free)
