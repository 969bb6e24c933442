core_sources += files(
  'estimated-paths.c',
  'estimated-tree.c',
  'gmon-source.c',
  'notices.c',
  'propagate.c',
  'sum.c',
)
