core_sources += files(
  'measured-paths.c',
  'measured-tree.c',
  'notices.c',
  'sample-source.c',
  'series.c',
  'stack-tree.c',
)
