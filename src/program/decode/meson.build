core_sources += files(
  'branch.c',
  'references.c',
  'x86-length.c',
)
