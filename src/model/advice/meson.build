core_sources += files(
  'advice.c',
  'finding.c',
  'library-rules.c',
  'loop-rules.c',
  'rank-rules.c',
  'stack-rules.c',
)
