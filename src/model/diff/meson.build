core_sources += files(
  'changes.c',
  'counterparts.c',
  'diff.c',
  'diff-text.c',
  'jitter.c',
  'line-diff.c',
)
