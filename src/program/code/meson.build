core_sources += files(
  'call-sites.c',
  'instructions.c',
  'starts.c',
  'uses.c',
)
