core_sources += files(
  'collect.c',
  'examine.c',
  'folder.c',
  'split.c',
  'unpack.c',
)
