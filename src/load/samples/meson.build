core_sources += files(
  'load.c',
  'merge.c',
  'modules.c',
  'portable.c',
  'processes.c',
  'remarks.c',
  'trace-file.c',
)
