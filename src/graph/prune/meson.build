core_sources += files(
  'detours.c',
  'edges.c',
  'filter.c',
  'graph.c',
  'groups.c',
  'lookup.c',
  'scores.c',
  'spine.c',
  'walk.c',
)
