core_sources += files(
  'save.c',
  'unpack.c',
)
