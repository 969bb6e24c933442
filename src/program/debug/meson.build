core_sources += files(
  'debug.c',
  'stabs.c',
)
