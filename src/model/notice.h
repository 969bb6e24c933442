#pragma once

#include <glib.h>

/* What to tell people about their data. */

typedef enum { GMS_NOTICE_INFO, GMS_NOTICE_WARNING } GmsNoticeLevel;

/* Something to know before trusting the numbers. The texts are safe to show. */
typedef struct {
    const char *id; /* static, and fixed for scripts: "few-samples" */
    GmsNoticeLevel level;
    char *cause;      /* whole sentences */
    char *cure;       /* whole sentences */
    guint32 function; /* the one it speaks of, or GMS_NONE */
} GmsNotice;

/* An empty GPtrArray of GmsNotice. */
GPtrArray *gms_notices_new(void);
GmsNotice *gms_notices_add(GPtrArray *notices, const char *id, GmsNoticeLevel level,
                           const char *cure, const char *cause_format, ...) G_GNUC_PRINTF(5, 6);
/* For a file that could not be used, while others could. */
void gms_notices_add_skipped(GPtrArray *notices, const GError *problem);
void gms_notices_extend(GPtrArray *notices, const GPtrArray *more);
const GmsNotice *gms_notices_find(const GPtrArray *notices, const char *id);
/* Cause, then cure. */
char *gms_notice_to_text(const GmsNotice *notice);
