core_sources += files(
  'advice.c',
  'finding.c',
  'loop-rules.c',
  'rank-rules.c',
)
