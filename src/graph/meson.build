core_deps += dependency('pangocairo', include_type: 'system')
core_sources += files(
  'caption.c',
  'flame.c',
  'flow.c',
  'paths.c',
)

subdir('prune')
subdir('layout')
subdir('draw')
