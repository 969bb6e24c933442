#pragma once

#include "base/ids.h"
#include "base/progress.h"

/* One executable or shared library: its functions, and where in the source an address lies.
 * Addresses are those of the file. Everything here may be called from any thread. */
typedef struct _GmsProgram GmsProgram;

typedef enum {
    GMS_ARCH_OTHER,
    GMS_ARCH_X86,
    GMS_ARCH_X86_64,
    GMS_ARCH_PPC32,
    GMS_ARCH_PPC64,
    GMS_ARCH_ARM,
    GMS_ARCH_AARCH64,
    GMS_ARCH_RISCV,
    GMS_ARCH_S390,
    GMS_ARCH_MIPS,
} GmsArch;

static inline gboolean gms_arch_is_x86(GmsArch arch)
{
    return arch == GMS_ARCH_X86 || arch == GMS_ARCH_X86_64;
}

typedef struct {
    const char *path; /* absolute */
    const char *name; /* the file's name, safe to show */
    GmsArch arch;
    const char *arch_name;
    guint pointer_size;
    gboolean big_endian;
    gboolean is_pe;
    gboolean is_library;
    gboolean is_relocatable; /* may run at other addresses than the file's */
    gboolean has_symbols;    /* a full symbol table, here or in the debug file */
    gboolean has_lines;
    gboolean uses_mcount; /* something in it was built with -pg */
    gboolean uses_mpi;
    guint64 image_start;          /* the lowest loaded address */
    guint64 code_start, code_end; /* span of the executable sections */
    guint64 entry;
    guint64 etext;         /* the symbol's value, or 0 without one */
    guint32 main_function; /* main, or Fortran's main program; GMS_NONE without */
    const char *soname;    /* or NULL */
    const char *build_id;  /* in hex, or NULL */
    gint64 modified;       /* seconds since 1970 */
} GmsProgramInfo;

static inline gboolean gms_program_info_has_code(const GmsProgramInfo *info, guint64 address)
{
    return address >= info->code_start && address < info->code_end;
}

typedef enum {
    GMS_FUNCTION_CODE,
    GMS_FUNCTION_STUB,      /* a PLT entry or linker stub */
    GMS_FUNCTION_OVERHEAD,  /* mcount and its helpers, as one function */
    GMS_FUNCTION_NO_SYMBOL, /* one per program, for whatever no piece covers */
} GmsFunctionKind;

typedef enum {
    GMS_PIECE_LOCAL = 1 << 0,  /* a static symbol */
    GMS_PIECE_CLONE = 1 << 1,  /* made by the compiler: .isra, .part, .cold and the like */
    GMS_PIECE_OPENMP = 1 << 2, /* the body of a parallel region or task */
    GMS_PIECE_THUMB = 1 << 3,
} GmsPieceFlags;

/* The code of one symbol. Pieces are sorted by address and never overlap. */
typedef struct {
    guint64 start, end;
    const char *symbol; /* as in the file, so not safe to show */
    guint32 function;
    guint32 flags;
} GmsPiece;

/* A line of source. file is the recorded path, absolute where the unit tells its folder, and is
 * interned with gms_text_intern(): compare it by pointer. It is NULL when unknown. */
typedef struct {
    const char *file;
    guint32 line;
} GmsPlace;

static inline gboolean gms_place_equal(GmsPlace a, GmsPlace b)
{
    return a.file == b.file && a.line == b.line;
}

/* "react.c:10", safe to show; NULL without a file. */
char *gms_place_to_text(GmsPlace place);

typedef struct {
    GmsPlace place;
    const char *inlined; /* the inlined function that place is in, interned and safe to show;
                            NULL in the last frame, which is in the piece's own function */
} GmsFrame;

/* Address i has frames[first[i]] up to frames[first[i + 1]]: at least one, innermost first. */
typedef struct {
    guint32 *first;
    GmsFrame *frames;
} GmsFrames;

typedef struct {
    const char *const *debug_dirs;  /* NULL-terminated, or NULL */
    const char *const *debug_files; /* given with the rest; those of other programs are ignored */
    gboolean copy; /* read rather than map, for a program kept while its file may be overwritten */
    GBytes *image; /* if not NULL, this is the program, and the path only names it */
} GmsProgramOptions;

/* Reads the symbols only; debug information waits until it is asked for. options may be NULL. */
GmsProgram *gms_program_open(const char *path, const GmsProgramOptions *options, GError **error);
GmsProgram *gms_program_ref(GmsProgram *program);
void gms_program_unref(GmsProgram *program);
const GmsProgramInfo *gms_program_get_info(const GmsProgram *program);

/* Whether path holds only debug information (objcopy --only-keep-debug, .dwo, .dwp). Cheap. */
gboolean gms_program_is_debug_file(const char *path);
/* Whether both have the same code at the same addresses. */
gboolean gms_program_same_build(GmsProgram *a, GmsProgram *b);
/* The address at which the byte at offset in the file is loaded. FALSE if it is not loaded. */
gboolean gms_program_address_of_offset(const GmsProgram *program, guint64 offset, guint64 *address);
/* The file as it was when opened. */
GBytes *gms_program_get_bytes(const GmsProgram *program);
/* The separate debug, .dwo and .dwp files that it reads from. Passed as debug_files, copies of
 * them under the same names do the same. */
GStrv gms_program_list_debug_files(GmsProgram *program);

const GmsPiece *gms_program_get_pieces(const GmsProgram *program, guint32 *count);
/* The first piece that ends after address, which may also start after it; else the piece count. */
guint32 gms_program_piece_from(const GmsProgram *program, guint64 address);
/* NULL outside every piece. */
const GmsPiece *gms_program_piece_at(const GmsProgram *program, guint64 address);
/* Never GMS_NONE: an address outside every piece has the GMS_FUNCTION_NO_SYMBOL function. */
guint32 gms_program_function_at(const GmsProgram *program, guint64 address);

guint32 gms_program_count_functions(const GmsProgram *program);
guint32 gms_program_no_symbol_function(const GmsProgram *program);
GmsFunctionKind gms_program_function_kind(const GmsProgram *program, guint32 function);
/* Indices of its pieces, the one with its entry first. */
const guint32 *gms_program_function_pieces(const GmsProgram *program, guint32 function,
                                           guint32 *count);
/* The piece with its entry; NULL for the function without a symbol. */
const GmsPiece *gms_program_function_entry(const GmsProgram *program, guint32 function);

/* Demangled, bounded in length and safe to show. Made on first use, and kept. */
const char *gms_program_function_name(GmsProgram *program, guint32 function);
/* The same without return type and parameters, and with template arguments as "<…>". */
const char *gms_program_function_short_name(GmsProgram *program, guint32 function);

/* Where a function starts. This decodes its unit unless it was prepared or asked for before. */
GmsPlace gms_program_function_place(GmsProgram *program, guint32 function);
/* Finds the places of many functions at once, on all cores. */
void gms_program_prepare_places(GmsProgram *program, const guint32 *functions, guint32 count,
                                const GmsProgress *progress);
/* Decodes only the units that hold addresses, on all cores. addresses may be in any order.
 * Returns NULL only when cancelled. */
GmsFrames *gms_program_locate(GmsProgram *program, const guint64 *addresses, guint32 count,
                              const GmsProgress *progress);
void gms_frames_free(GmsFrames *frames);

typedef enum { GMS_UNKNOWN, GMS_NO, GMS_YES } GmsAnswer;

/* From the compiler's recorded switches. */
GmsAnswer gms_program_function_is_optimised(GmsProgram *program, guint32 function);

/* Whether it calls mcount on entry, as functions built with -pg do. */
GmsAnswer gms_program_function_is_instrumented(GmsProgram *program, guint32 function);

/* Finds the call instruction whose return address lies in [low, high): a direct call to callee if
 * there is one, or else any call that could have led there. With GMS_NONE for callee, any call
 * at all. Fast enough for every arc. */
gboolean gms_program_find_return(GmsProgram *program, guint64 low, guint64 high, guint32 callee,
                                 guint64 *return_address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsProgram, gms_program_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFrames, gms_frames_free)
