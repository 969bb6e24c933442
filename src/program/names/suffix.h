#pragma once

#include <glib.h>

/* What compilers append to a function's symbol, as in "mix.lto_priv.1.isra.0.cold". */

/* In the order in which a function's pieces are preferred as its entry. */
typedef enum {
    GMS_SUFFIX_WHOLE,
    GMS_SUFFIX_COPY,   /* specialised for some callers or processors */
    GMS_SUFFIX_PART,   /* split off, and called */
    GMS_SUFFIX_OPENMP, /* split off, and called by the OpenMP runtime */
    GMS_SUFFIX_COLD,   /* split off, and jumped to */
} GmsSuffixRole;

typedef struct {
    guint32 base;   /* the length of "mix"; 0 for Clang's nameless OpenMP bodies */
    guint32 stem;   /* of "mix.lto_priv.1": the base with what tells it from its namesakes */
    guint32 parent; /* of the symbol that this one was made from: "mix.lto_priv.1.isra.0" */
    GmsSuffixRole role;
    gboolean is_openmp;
} GmsSuffix;

GmsSuffix gms_suffix_parse(const char *symbol);

/* Of a symbol that is known to have none. */
static inline GmsSuffix gms_suffix_none(gsize length)
{
    return (GmsSuffix){length, length, length, GMS_SUFFIX_WHOLE, FALSE};
}
