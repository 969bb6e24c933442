core_sources += files(
  'debug-file.c',
  'debug.c',
  'debuginfod.c',
  'download.c',
  'paths.c',
  'places.c',
  'stabs.c',
)
