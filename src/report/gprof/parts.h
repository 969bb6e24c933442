#pragma once

#include "base/sort.h"
#include "model/notice.h"
#include "report/gprof/graph.h"
#include "report/gprof/printer.h"

/* The parts of the report. Programs read their headings, so only explanations are translated. */
void gms_gprof_print_flat(const GmsGprofGraph *graph, GmsPrinter *printer);
void gms_gprof_print_call_graph(const GmsGprofGraph *graph, const GmsKeyed *order,
                                GmsPrinter *printer);
void gms_gprof_print_index(const GmsGprofGraph *graph, GmsPrinter *printer);
void gms_gprof_print_counts(const GmsGprofGraph *graph, GmsPrinter *printer);
gboolean gms_gprof_print_source(const GmsGprofGraph *graph, GmsPrinter *printer, GError **error);
gboolean gms_gprof_print_file_info(const GmsGprofGraph *graph, GmsPrinter *printer, GError **error);

/* Gives the nodes their index numbers, and returns them in that order. */
GmsKeyed *gms_gprof_number_nodes(GmsGprofGraph *graph);
/* Ends a line with a node's name, cycle and number. */
void gms_gprof_end_with_name(const GmsGprofGraph *graph, const GmsGprofNode *node,
                             GmsPrinter *printer);
/* What a sample stands for, in bytes and as a share of seconds. none is printed if that is 0. */
void gms_gprof_print_granularity(const GmsGprofGraph *graph, double seconds, const char *none,
                                 GmsPrinter *printer);

/* These two return the bytes written. */
guint gms_gprof_print_name(const GmsGprofGraph *graph, const GmsGprofNode *node,
                           GmsPrinter *printer);
guint gms_gprof_print_file(const GmsGprofGraph *graph, const char *file, GmsPrinter *printer);

/* The nodes before the cycles, by symbol. There is room for the cycles after them. */
GmsKeyed *gms_gprof_list_nodes(const GmsGprofGraph *graph);
/* Sorts the longest first, and keeps the order of times that differ only by rounding. */
guint64 gms_gprof_key_of_time(double seconds);
double gms_gprof_sample_seconds(const GmsGprofGraph *graph);
