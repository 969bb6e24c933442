core_sources += files(
  'between-runs.c',
  'changes.c',
  'counterparts.c',
  'diff.c',
  'diff-text.c',
  'elapsed.c',
  'jitter.c',
  'line-diff.c',
  'line-map.c',
  'notices.c',
  'scaling.c',
  'side.c',
)
