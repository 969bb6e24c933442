subdir('inputs')
subdir('gmon')

core_sources += files(
  'load.c',
  'nearby.c',
  'numbering.c',
  'save.c',
)
