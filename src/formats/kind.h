#pragma once

#include <glib.h>

/* What a file is, by its content. */

typedef enum {
    GMS_KIND_UNKNOWN,
    GMS_KIND_GMON,         /* any layout, Apple's too */
    GMS_KIND_LIBRARY_GMON, /* from LD_PROFILE */
    GMS_KIND_PROGRAM,      /* an ELF or PE executable or shared library */
    GMS_KIND_DEBUG,        /* only debug information */
    GMS_KIND_ARCHIVE,      /* ours, or a plain tar or zip */
    GMS_KIND_MPI_SUMMARY,
    GMS_KIND_COUNTERS,
    GMS_KIND_GCOV_NOTES,  /* .gcno */
    GMS_KIND_GCOV_DATA,   /* .gcda */
    GMS_KIND_GCOV_REPORT, /* .gcov, .gcov.json, .gcov.json.gz */
    GMS_KIND_CORE,        /* a text core file */
    GMS_KIND_RECORDING,   /* from our own recorder */
    GMS_KIND_PERF_DATA,   /* from perf record */
    GMS_KIND_FOLDED,      /* folded stacks */
    GMS_N_KINDS,
} GmsKind;

/* The most of a file's start that recognising it needs. */
#define GMS_KIND_HEAD_BYTES 65536
/* Enough for profiles and executables, which are the many and the large. */
#define GMS_KIND_GLANCE_BYTES 1024

/* Recognises a file by its first head_size bytes. A debug file passes for a program here. */
GmsKind gms_kind_of(const guint8 *head, gsize head_size, guint64 file_size);

/* Whether the file at path is an executable, a shared library or the debug file of one. */
gboolean gms_kind_is_program(const char *path);
gboolean gms_kind_is_gmon(const char *path);
/* Whether head starts an ELF object file, which only its sections tell from a .dwo file. */
gboolean gms_kind_is_object(const guint8 *head, gsize head_size);
/* Why a file of GMS_KIND_UNKNOWN is of no use. Translated. */
const char *gms_kind_explain_unknown(const guint8 *head, gsize head_size);
/* Whether the last part of path is a name that C libraries give to profiles. */
gboolean gms_kind_named_like_profile(const char *path);
/* The size of the largest file of a kind that is read. */
guint64 gms_kind_get_limit(GmsKind kind);
