core_sources += files(
  'describe.c',
  'fitting.c',
  'fonts.c',
  'geometry.c',
  'labels.c',
  'layers.c',
  'layout.c',
  'placing.c',
  'routes.c',
  'sweeping.c',
)
