#pragma once

/* Has the allocator hand freed pages out again. Each stage of an analysis makes and frees large
 * arrays, and would otherwise spend a third of its time faulting in new pages. */
void gms_memory_keep_pages(void);
/* Has all threads share one heap. With a heap for each, every one of them grows to hold a whole
 * profile in the course of many reloads. */
void gms_memory_share_heap(void);
/* Gives free pages back to the system. */
void gms_memory_release_pages(void);
