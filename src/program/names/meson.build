core_sources += files(
  'cxx.c',
  'fortran.c',
  'languages.c',
  'names.c',
  'roles.c',
  'shorten.c',
  'suffix.c',
)
