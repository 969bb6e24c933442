core_sources += files(
  'edges.c',
  'filter.c',
  'graph.c',
  'groups.c',
  'lookup.c',
  'scores.c',
  'spine.c',
)
