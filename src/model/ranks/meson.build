core_sources += files(
  'groups.c',
  'headline.c',
  'noise.c',
  'spread.c',
  'statistics.c',
  'times.c',
)
