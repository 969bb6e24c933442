core_sources += files(
  'dot.c',
  'export.c',
  'page.c',
  'painter.c',
  'palette.c',
  'pen.c',
  'scene.c',
  'shapes.c',
  'svg.c',
  'theme.c',
)
