core_sources += files(
  'debug-file.c',
  'debuginfod.c',
  'paths.c',
)
