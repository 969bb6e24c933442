#pragma once

#include <glib.h>
#include <sys/types.h>

typedef enum { GMS_METHOD_AUTO, GMS_METHOD_TIMER, GMS_METHOD_PERF } GmsMethod;

typedef struct {
    char *folder;    /* or NULL */
    guint rate;      /* in samples a second */
    gint64 duration; /* in nanoseconds, or 0 */
    guint repeat;    /* 0 without the option */
    GStrv events;    /* or NULL */
    GmsMethod method;
    gboolean quiet;
    pid_t pid;     /* 0 if there is a command */
    GStrv command; /* NULL if there is a pid */
} GmsRecordOptions;

/* FALSE without an error means that --help or --version was served. */
gboolean gms_record_options_parse(GmsRecordOptions *options, char **argv, GError **error);
void gms_record_options_clear(GmsRecordOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsRecordOptions, gms_record_options_clear)
