core_sources += files(
  'call-tree.c',
  'flow.c',
  'frames.c',
  'inputs.c',
  'labels.c',
  'metric.c',
  'notice.c',
  'options.c',
  'profile.c',
  'query.c',
  'range.c',
  'rank-set.c',
  'tally.c',
  'time-slices.c',
  'trust.c',
  'wording.c',
)

subdir('advice')
subdir('analysis')
subdir('code')
subdir('diff')
subdir('gmon')
subdir('job')
subdir('own')
subdir('ranks')
subdir('samples')
