core_sources += files(
  'clones.c',
  'functions.c',
  'nameless.c',
)
