#pragma once

#include "cli/invocation.h"

/* The commands. Each parses its options and does its work. */
gboolean gms_run_report(GmsInvocation *invocation, GError **error);
gboolean gms_run_annotate(GmsInvocation *invocation, GError **error);
gboolean gms_run_graph(GmsInvocation *invocation, GError **error);
gboolean gms_run_ranks(GmsInvocation *invocation, GError **error);
gboolean gms_run_diff(GmsInvocation *invocation, GError **error);
gboolean gms_run_advise(GmsInvocation *invocation, GError **error);
gboolean gms_run_stack(GmsInvocation *invocation, GError **error);
gboolean gms_run_gprof(GmsInvocation *invocation, GError **error);
gboolean gms_run_sum(GmsInvocation *invocation, GError **error);
gboolean gms_run_save(GmsInvocation *invocation, GError **error);
