core_sources += files(
  'palette.c',
)
