#pragma once

#include "program/debug-faults.h"
#include "program/names/languages.h"
#include "program/object.h"

/* A program's debug information, DWARF or STABS. Nothing is read until it is asked for, and any
 * thread may ask. What is damaged is unknown. */
typedef struct _GmsDebug GmsDebug;

/* source is the program's own object, or its debug file. Both must outlive the result. */
GmsDebug *gms_debug_new(const GmsObject *program, const GmsObject *source,
                        const GmsProgramOptions *options);
void gms_debug_free(GmsDebug *debug);
gboolean gms_debug_has_lines(const GmsDebug *debug);
GmsDebugFaults gms_debug_get_faults(GmsDebug *debug);
/* Whether a place that DWARF gave lies in this interned file. */
gboolean gms_debug_has_named(GmsDebug *debug, const char *file);
/* The id of the dwz file that it needs and that was not found, or NULL. */
const char *gms_debug_get_missing_supplement(const GmsDebug *debug);

GmsFrames *gms_debug_locate(GmsDebug *debug, const guint64 *addresses, guint32 count,
                            const GmsProgress *progress);
GmsPlace gms_debug_find_place(GmsDebug *debug, guint64 address);
/* The lines on which the functions at these addresses open. Returns FALSE when cancelled. */
gboolean gms_debug_find_openings(GmsDebug *debug, const guint64 *entries, guint32 count,
                                 GmsPlace *places, const GmsProgress *progress);

GmsLanguage gms_debug_get_language(GmsDebug *debug, guint64 address);
GmsAnswer gms_debug_is_optimised(GmsDebug *debug, guint64 address);
/* Whether two pieces of one name, starting at a and b, were made from one function. */
GmsAnswer gms_debug_same_origin(GmsDebug *debug, guint64 a, guint64 b);
/* The name of the function at address, interned and safe to show, or NULL. */
const char *gms_debug_function_name(GmsDebug *debug, guint64 address);
/* Adds the paths of the dwz, .dwo and .dwp files that it reads from. */
void gms_debug_list_files(GmsDebug *debug, GStrvBuilder *paths);
