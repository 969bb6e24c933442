#include "program/roles.h"

#include <string.h>

guint gms_roles_of_symbol(const char *symbol)
{
    /* These lack their leading underscores, which vary between systems. A final * stands for any
     * ending. CreateThread is left out because MinGW's profiler itself calls it. */
    static const struct {
        const char *name;
        guint roles;
    } known[] = {
        {"pthread_create", GMS_ROLE_STARTS_THREAD},
        {"thrd_create", GMS_ROLE_STARTS_THREAD},
        {"beginthread*", GMS_ROLE_STARTS_THREAD},
        {"ZNSt6thread15_M_start_thread*", GMS_ROLE_STARTS_THREAD},
        {"GOMP_parallel*", GMS_ROLE_STARTS_REGION},
        {"kmpc_fork_call", GMS_ROLE_STARTS_REGION},
        {"xlsmpParSelf", GMS_ROLE_STARTS_REGION},
        {"qsort", GMS_ROLE_CALLS_BACK},
        {"qsort_r", GMS_ROLE_CALLS_BACK},
        {"bsearch", GMS_ROLE_CALLS_BACK},
        {"pthread_once", GMS_ROLE_CALLS_BACK},
        {"pthread_sigmask", GMS_ROLE_BLOCKS_SIGNALS},
        {"sigprocmask", GMS_ROLE_BLOCKS_SIGNALS},
        {"fork", GMS_ROLE_FORKS},
        {"daemon", GMS_ROLE_FORKS | GMS_ROLE_DETACHES},
        {"setsid", GMS_ROLE_DETACHES},
    };

    while (*symbol == '_' || *symbol == '.')
        symbol++;
    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        const char *a = symbol, *b = known[i].name;

        while (*b && *a == *b)
            a++, b++;
        if (*b == '*' || (!*b && (!*a || *a == '@')))
            return known[i].roles;
    }
    return 0;
}
