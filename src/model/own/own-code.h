#pragma once

#include "model/profile.h"

/* Own code is what the user can edit. The rest is library code: the system's libraries, and headers
 * from the include folders of the compiler, the system and package managers. */

/* A rule moves code across. It is "+" for own code or "-" for library code, and then a folder, a
 * source file or a module's name. Of the rules that apply, the longest wins, and then the last. */
#define GMS_RULE_OWN '+'
#define GMS_RULE_LIBRARY '-'

/* Whether path is that of the rule, or lies in its folder. */
gboolean gms_code_rule_covers(const char *rule, const char *path);

/* Tells the two apart. It remembers its answers, so only one thread at a time may use it. */
typedef struct _GmsOwnCode GmsOwnCode;

/* rules is NULL-terminated, or NULL. profile must outlive the result. */
GmsOwnCode *gms_own_code_new(const GmsProfile *profile, const char *const *rules);
void gms_own_code_free(GmsOwnCode *own);

gboolean gms_own_code_has_module(GmsOwnCode *own, guint32 module);
/* This needs the function's place, so prepare those when asking about many. */
gboolean gms_own_code_has_function(GmsOwnCode *own, guint32 function);
/* place is that of some of the function's code, which may have been inlined into it. */
gboolean gms_own_code_has_place(GmsOwnCode *own, guint32 function, GmsPlace place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsOwnCode, gms_own_code_free)
