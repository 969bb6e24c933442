core_sources += files(
  'load.c',
  'merge.c',
  'modules.c',
  'processes.c',
  'remarks.c',
  'trace-file.c',
)
