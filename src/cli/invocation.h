#pragma once

#include "base/output.h"
#include "report/document.h"
#include "report/filters.h"

/* One run of one command: its options, its files and its output. */

#define GMS_CLI_NAME "gmonscope-cli"

enum { GMS_EXIT_DONE, GMS_EXIT_UNUSABLE, GMS_EXIT_USAGE, GMS_EXIT_SLOWER };

/* The options that several commands share. */
typedef enum {
    GMS_TAKES_PAGE = 1 << 0,    /* --format text or json, --output, --color, --width, … */
    GMS_TAKES_CSV = 1 << 1,     /* --format csv as well */
    GMS_TAKES_TOP = 1 << 2,     /* --top */
    GMS_TAKES_CUTOFF = 1 << 3,  /* --cutoff */
    GMS_TAKES_MEAN = 1 << 4,    /* --mean */
    GMS_TAKES_TARGET = 1 << 5,  /* --output, which is required */
    GMS_TAKES_FOREIGN = 1 << 6, /* unknown options stay among the words, which may be none */
    GMS_TAKES_OUTPUT = 1 << 7,  /* --output, which may be left out */
    GMS_TAKES_FILTERS = 1 << 8, /* --metric, --threads, …; a mean or a cutoff brings them too */
} GmsTakes;

typedef struct {
    GStrv words; /* the command's name and its arguments; after parsing, only those left over */
    GOptionContext *context;
    GmsOptions *options;
    GmsDocument document;
    GmsTerminal messages;
    GmsCombine combine;
    char *output_path;
    GPtrArray *code_rules; /* NULL-terminated; see own-code.h */
    int status;

    /* Private. */
    GmsFilters filters;
    GmsOutput *output;
    GmsColorMode color;
    gboolean quiet, my_code;
    guint width;
} GmsInvocation;

/* Takes words. */
GmsInvocation *gms_invocation_new(GStrv words, const char *parameters, const char *summary);
void gms_invocation_free(GmsInvocation *invocation);

/* entries are the command's own. FALSE without an error means that --help or --version was served.
 */
gboolean gms_invocation_parse(GmsInvocation *invocation, const GOptionEntry *entries,
                              GmsTakes takes, GError **error);
const char *const *gms_invocation_get_files(const GmsInvocation *invocation);

GmsProfile *gms_invocation_load(GmsInvocation *invocation, const char *const *files,
                                GError **error);
/* Fills in a zeroed query as the options say, with the ranks that a text names, or all if it is
 * NULL. Fails if the profile has only core files. The query needs clearing even then. */
gboolean gms_invocation_make_query(const GmsInvocation *invocation, const GmsProfile *profile,
                                   const char *ranks, GmsQuery *query, GError **error);
/* Loads the files, and tallies them as the options say. */
GmsTally *gms_invocation_tally(GmsInvocation *invocation, GError **error);
GmsTally *gms_invocation_tally_of(GmsInvocation *invocation, const char *const *files,
                                  GError **error);

/* Opens the document's stream, once the slow work is done. */
gboolean gms_invocation_begin_output(GmsInvocation *invocation, GError **error);
/* Commits it. notices, of GmsNotice, go to standard error unless JSON holds them. */
gboolean gms_invocation_end_output(GmsInvocation *invocation, const GPtrArray *notices,
                                   GError **error);
void gms_invocation_tell(GmsInvocation *invocation, const GPtrArray *notices);

void gms_invocation_print_help(const GmsInvocation *invocation);
void gms_print_version(void);
gboolean gms_flush_standard_output(GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsInvocation, gms_invocation_free)
