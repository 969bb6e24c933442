core_sources += files(
  'debug-file.c',
  'debuginfod.c',
  'downloaded.c',
  'paths.c',
)
