core_sources += files(
  'cxx.c',
  'fortran.c',
  'function-names.c',
  'languages.c',
  'names.c',
  'shorten.c',
)
