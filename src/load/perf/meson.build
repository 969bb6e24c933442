core_sources += files(
  'events.c',
  'kernel.c',
  'modules.c',
  'read.c',
  'stacks.c',
  'tasks.c',
)
