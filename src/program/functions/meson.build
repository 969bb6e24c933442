core_sources += files(
  'clones.c',
  'functions.c',
  'nameless.c',
  'roles.c',
  'suffix.c',
  'twins.c',
)
