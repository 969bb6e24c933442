core_sources += files(
  'describe.c',
  'fonts.c',
  'geometry.c',
  'labels.c',
  'layers.c',
  'layout.c',
  'placing.c',
  'routes.c',
)
