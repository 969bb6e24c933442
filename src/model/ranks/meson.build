core_sources += files(
  'advice-ranks.c',
  'advice.c',
  'changes.c',
  'diff.c',
  'finding.c',
  'groups.c',
  'headline.c',
  'jitter.c',
  'line-diff.c',
  'noise.c',
  'spread.c',
  'times.c',
)
