core_sources += files(
  'branch.c',
  'call-sites.c',
  'instructions.c',
  'references.c',
  'starts.c',
  'uses.c',
  'x86-length.c',
)
