core_sources += files(
  '../inputs.c',
  '../inputs/examine.c',
  '../inputs/folder.c',
  'save.c',
  'unpack.c',
)
