core_sources += files(
  'advice.c',
  'finding.c',
  'rank-rules.c',
)
