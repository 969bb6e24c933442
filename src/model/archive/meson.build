core_sources += files(
  '../inputs.c',
  '../inputs/examine.c',
  '../inputs/folder.c',
  'unpack.c',
)
