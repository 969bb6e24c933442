#pragma once

#include "cli/invocation.h"

/* The commands. Each parses its options and does its work. */
gboolean gms_run_report(GmsInvocation *invocation, GError **error);
gboolean gms_run_annotate(GmsInvocation *invocation, GError **error);
gboolean gms_run_graph(GmsInvocation *invocation, GError **error);
gboolean gms_run_flame(GmsInvocation *invocation, GError **error);
gboolean gms_run_export(GmsInvocation *invocation, GError **error);
gboolean gms_run_ranks(GmsInvocation *invocation, GError **error);
gboolean gms_run_diff(GmsInvocation *invocation, GError **error);
gboolean gms_run_advise(GmsInvocation *invocation, GError **error);
gboolean gms_run_stack(GmsInvocation *invocation, GError **error);
gboolean gms_run_gprof(GmsInvocation *invocation, GError **error);
gboolean gms_run_sum(GmsInvocation *invocation, GError **error);
gboolean gms_run_save(GmsInvocation *invocation, GError **error);

/* record is a program of its own, which takes this one's place. This returns only if that fails. */
void gms_become_recorder(char **words, GError **error);
/* Refuses a record that comes after options or out of a file of them. */
gboolean gms_run_record(GmsInvocation *invocation, GError **error);
