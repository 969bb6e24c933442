core_sources += files(
  'events.c',
  'modules.c',
  'read.c',
  'tasks.c',
)
