core_sources += files(
  'gmon-writer.c',
  'gmon.c',
  'kind.c',
)

subdir('archive')
subdir('job')
