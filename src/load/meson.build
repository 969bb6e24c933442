subdir('inputs')
subdir('gmon')

core_sources += files(
  'earlier-build.c',
  'load.c',
  'nearby.c',
  'numbering.c',
  'save.c',
)
