core_sources += files(
  'advice-ranks.c',
  'advice.c',
  'changes.c',
  'diff.c',
  'finding.c',
  'groups.c',
  'headline.c',
  'line-diff.c',
  'match.c',
  'noise.c',
  'spread.c',
  'times.c',
)
