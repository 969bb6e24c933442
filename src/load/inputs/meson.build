core_sources += files(
  'collect.c',
  'examine.c',
  'folder.c',
  'unpack.c',
)
