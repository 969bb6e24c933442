#pragma once

/* Has the allocator hand freed pages out again. Each stage of an analysis makes and frees large
 * arrays, and would otherwise spend a third of its time faulting in new pages. */
void gms_memory_keep_pages(void);
