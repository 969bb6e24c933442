subdir('inputs')
subdir('gmon')
subdir('perf')
subdir('samples')

core_sources += files(
  'download.c',
  'load.c',
  'nearby.c',
  'numbering.c',
  'repeats.c',
  'save.c',
)
