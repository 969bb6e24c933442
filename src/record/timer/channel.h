#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The shared memory through which the preloaded library sends messages to the recorder. It is a
 * row of slots, each with one writer at a time, so that nobody ever waits for anybody else and
 * either side may be killed at any moment. This header must need nothing but libc. */

/* Holds "ID:KEY": a System V shared memory id, and the key that the channel must have. */
#define GMS_CHANNEL_VARIABLE "GMONSCOPE_CHANNEL"

#define GMS_CHANNEL_MAX_SLOTS 1024
#define GMS_CHANNEL_DATA_SIZE (256 << 10)
#define GMS_CHANNEL_REGISTERS 32

typedef enum {
    GMS_MESSAGE_EXEC,     /* a program starts; the data is /proc/self/maps */
    GMS_MESSAGE_FORK,     /* sent by the child */
    GMS_MESSAGE_SAMPLE,   /* the data is the stack */
    GMS_MESSAGE_MAPPINGS, /* /proc/self/maps, before code that samples may lie in goes away */
    GMS_MESSAGE_THREAD_EXIT,
    GMS_MESSAGE_EXIT, /* the data is /proc/self/status */
} GmsMessageKind;

typedef struct {
    uint32_t kind;
    int32_t pid, tid;
    uint32_t unloads; /* how often the process has called dlclose() */
    uint64_t sequence;
    int64_t time;  /* CLOCK_MONOTONIC, in nanoseconds */
    char name[16]; /* of the thread; not in samples */
    union {
        struct {
            int32_t parent;
            uint64_t entry; /* an address in the executable's code */
        } start;
        struct {
            uint64_t periods, pc;
            uint64_t registers[GMS_CHANNEL_REGISTERS]; /* by DWARF number */
        } sample;
        struct {
            int64_t user_nanoseconds, system_nanoseconds, minor_faults, major_faults;
        } exit;
    };
    uint32_t size;
    char data[GMS_CHANNEL_DATA_SIZE];
} GmsMessage;

/* While a slot is being written, its state is the writer's process id. */
enum { GMS_SLOT_FREE = 0, GMS_SLOT_FULL = -1 };

typedef struct {
    uint64_t key;
    uint64_t pid_namespace; /* its inode; process ids from another would mean nothing */
    int64_t period;         /* of the timers, in nanoseconds */
    uint32_t n_slots;
    atomic_uint is_closed;
    atomic_uint is_filling; /* a futex that wakes the recorder early */
    _Atomic uint64_t next_sequence, lost_samples;
    atomic_int states[GMS_CHANNEL_MAX_SLOTS];
    GmsMessage slots[];
} GmsChannel;

#if defined(__x86_64__)
#define GMS_CHANNEL_MACHINE EM_X86_64
#define GMS_CHANNEL_USED_REGISTERS 16
#define GMS_CHANNEL_STACK_POINTER 7
#elif defined(__aarch64__)
#define GMS_CHANNEL_MACHINE EM_AARCH64
#define GMS_CHANNEL_USED_REGISTERS 32
#define GMS_CHANNEL_STACK_POINTER 31
#endif
