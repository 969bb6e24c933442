core_sources += files(
  'measured-detours.c',
  'measured-paths.c',
  'measured-tree.c',
  'notices.c',
  'sample-source.c',
  'series.c',
  'stack-tree.c',
)
