core_sources += files(
  'gmon-writer.c',
  'gmon.c',
  'json.c',
  'kind.c',
)

subdir('archive')
subdir('job')
