#pragma once

#include "formats/trace.h"
#include "model/profile.h"
#include "program/module-search.h"

/* Which of a profile's inputs hold samples, and how each kind is read. */

/* The kind of sampled file that the profile is made of, or GMS_KIND_UNKNOWN if it is made of gmon
 * files. Files that were named win over those that were come across in a folder. */
GmsKind gms_trace_files_choose_kind(const GmsInputs *inputs);
/* The GmsInputs of that kind that are ranks. */
GPtrArray *gms_trace_files_list(const GmsInputs *inputs, GmsKind kind);
/* Adds a notice about each kind of named profile that is left out for the chosen one. */
void gms_trace_files_remark_on_other_kinds(const GmsInputs *inputs, GmsKind chosen,
                                           GPtrArray *notices);

/* Where to look for the modules of a profile, besides their recorded paths. It owns its lists. */
GmsModuleSearch gms_trace_files_make_search(const GmsProfile *profile, const GmsInput *input);

/* FALSE for the kernel, the vDSO, folded stacks and a module that was not found. */
gboolean gms_module_has_file(const GmsModule *module);

/* Any thread may call this. */
GmsTrace *gms_trace_file_read(const GmsProfile *profile, const GmsInput *input, GmsKind kind,
                              const GmsProgress *progress, GError **error);
