#include "base/memory.h"

#include <malloc.h>

void gms_memory_keep_pages(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

void gms_memory_share_heap(void)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}

void gms_memory_release_pages(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
