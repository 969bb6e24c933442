core_sources += files(
  'charges.c',
  'estimated-paths.c',
  'estimated-totals.c',
  'estimated-tree.c',
  'gmon-source.c',
  'library-time.c',
  'notices.c',
  'processes.c',
  'propagate.c',
  'ranges.c',
  'sum.c',
)
