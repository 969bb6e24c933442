core_deps += dependency('pangocairo', include_type: 'system')
core_sources += files(
  'filter.c',
  'flame.c',
  'flow.c',
  'heap.c',
  'palette.c',
  'paths.c',
)
