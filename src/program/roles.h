#pragma once

#include <glib.h>

/* What some well-known functions of the system do to a profile. */
typedef enum {
    GMS_ROLE_STARTS_THREAD = 1 << 0,
    GMS_ROLE_STARTS_REGION = 1 << 1, /* of OpenMP */
    GMS_ROLE_CALLS_BACK = 1 << 2,    /* calls the function that it is given before it returns */
    GMS_ROLE_BLOCKS_SIGNALS = 1 << 3,
    GMS_ROLE_FORKS = 1 << 4,
    GMS_ROLE_DETACHES = 1 << 5, /* as a daemon does from its terminal */
} GmsSymbolRole;

/* The GmsSymbolRole flags of a symbol, which may end in a version or "@plt". */
guint gms_roles_of_symbol(const char *symbol);
