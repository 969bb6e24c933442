core_sources += files(
  'dot.c',
  'export.c',
  'notes.c',
  'page.c',
  'painter.c',
  'palette.c',
  'scene.c',
  'shapes.c',
  'svg.c',
  'theme.c',
)
