#pragma once

#include "program/dwarf/file.h"

/* The line table of one unit. One thread at a time may use it. */
typedef struct _GmsLineTable GmsLineTable;

/* Whether a table's length and version are there. It decodes nothing. */
gboolean gms_line_table_exists(GmsDwarfFile *file, guint64 offset);
/* Never NULL. folder is the one that the unit was compiled in, or NULL. */
GmsLineTable *gms_line_table_new(GmsDwarfFile *file, guint64 offset, const char *folder,
                                 const GmsObject *program);
void gms_line_table_free(GmsLineTable *table);
/* The GmsSpans of the code that it describes. */
const GArray *gms_line_table_get_spans(const GmsLineTable *table);
/* Several rows may have one address: the last is that of its instruction, and at a function's entry
 * the first statement is its opening. */
GmsPlace gms_line_table_find(GmsLineTable *table, guint64 address, gboolean wants_first);
/* The last line that the code from low up to address has. */
GmsPlace gms_line_table_find_last(GmsLineTable *table, guint64 low, guint64 address);
/* Whether it has given out a place in this interned file. */
gboolean gms_line_table_has_named(const GmsLineTable *table, const char *file);
GmsPlace gms_line_table_place(GmsLineTable *table, guint64 file, guint32 line);
