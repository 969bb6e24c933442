core_sources += files(
  'folded.c',
  'gmon-writer.c',
  'gmon.c',
  'json.c',
  'kind.c',
  'trace.c',
)

subdir('archive')
subdir('job')
subdir('perf')
subdir('recording')
