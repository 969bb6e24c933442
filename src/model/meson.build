core_sources += files(
  'analysis.c',
  'calls.c',
  'counterparts.c',
  'executions.c',
  'frames.c',
  'inputs.c',
  'lines.c',
  'listing.c',
  'notice.c',
  'options.c',
  'places.c',
  'profile.c',
  'propagate.c',
  'rank-set.c',
  'scope.c',
  'sources.c',
  'sum.c',
  'tally.c',
  'trust.c',
)

subdir('advice')
subdir('diff')
subdir('job')
subdir('ranks')
