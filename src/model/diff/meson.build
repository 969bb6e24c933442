core_sources += files(
  'changes.c',
  'diff.c',
  'diff-text.c',
  'jitter.c',
  'line-diff.c',
)
