#pragma once

#include "base/key-table.h"
#include "model/gmon/gmon-source.h"

/* Reads gmon files into runs, on all cores. */

/* GmsKey.third of a call site: its module, its GmsCallSite.slack, and these. */
#define GMS_SITE_MODULE(third) ((third)&0xffff)
#define GMS_SITE_SLACK(third) ((third) >> 16 & 0xff)
#define GMS_SITE_IS_BLOCK (1U << 24)

typedef struct {
    GmsRun run;          /* input and module are set by the caller */
    gboolean of_library; /* as is this */
    GError *error;       /* why it could not be used */
    GError *mismatch;    /* why it would not have been used, but for force */
    gboolean cut_short, damaged, rate_assumed;
    guint64 size, intact;
    guint64 device, inode;
} GmsReading;

/* What the runs' ids stand for. */
typedef struct {
    GmsKeyTable ranges; /* low, high, number of bins */
    GmsKeyTable shapes; /* the same ids as the profile's shapes */
    GmsKeyTable bins;   /* shape, index */
    GmsKeyTable sites;  /* from, to, and the rest as above */
} GmsRunKeys;

void gms_readings_fill(GmsProfile *profile, GmsReading *readings, guint count, GmsRunKeys *keys,
                       const GmsProgress *progress);
/* Whether it could not be used because another program wrote it. */
gboolean gms_reading_is_mismatch(const GmsReading *reading);
void gms_reading_clear(GmsReading *reading);
void gms_run_keys_clear(GmsRunKeys *keys);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsRunKeys, gms_run_keys_clear)
