#pragma once

#include "graph/draw/scene.h"
#include "graph/prune/filter.h"
#include "model/analysis/analysis.h"

/* Pictures as files. */

typedef enum { GMS_GRAPH_SVG, GMS_GRAPH_PDF, GMS_GRAPH_PNG, GMS_GRAPH_DOT } GmsGraphFormat;

/* name is "svg", "pdf", "png", "dot" or "gv" in either case, or a path that ends in one. */
gboolean gms_graph_format_from_name(const char *name, GmsGraphFormat *format);

/* format is not DOT. Numbers must be plain: see gms_plain_numbers_begin(). */
gboolean gms_scene_export(const GmsScene *scene, GmsGraphFormat format, const char *path,
                          GCancellable *cancellable, GError **error);

/* Prunes, lays out and writes the call graph. path is as for gms_output_open(). diff, which must
 * lead to tally, colours it by change; spread is used if the filter asks for it; either may be
 * NULL. Every format but DOT runs Graphviz's dot. */
gboolean gms_graph_export(const GmsTally *tally, const GmsDiff *diff, const GmsSpread *spread,
                          const GmsGraphFilter *filter, gboolean dark, GmsGraphFormat format,
                          const char *path, GCancellable *cancellable, GError **error);
