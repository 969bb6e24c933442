#pragma once

#include "formats/trace.h"
#include "program/unwind/address-space.h"

/* Turns the names that the kernel gives to mappings into modules of a trace, with build ids. */
typedef struct _GmsMappedModules GmsMappedModules;

GmsMappedModules *gms_mapped_modules_new(GmsTrace *trace);
void gms_mapped_modules_free(GmsMappedModules *modules);

/* name is a path, a name such as "[vdso]", or empty. */
guint32 gms_mapped_modules_find(GmsMappedModules *modules, const char *name);
/* The same, and maps the module in space. */
guint32 gms_mapped_modules_add(GmsMappedModules *modules, GmsAddressSpace *space, guint64 start,
                               guint64 size, guint64 offset, const char *name);

/* Adds the code in the text of a maps file to space, over what was at its addresses. */
void gms_mapped_modules_add_maps(GmsMappedModules *modules, GmsAddressSpace *space,
                                 const char *text, gsize size);
