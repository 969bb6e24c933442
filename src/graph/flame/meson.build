core_sources += files(
  'flame.c',
  'layout.c',
  'page.c',
  'scene.c',
  'search.c',
)
