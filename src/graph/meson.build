core_deps += dependency('pangocairo', include_type: 'system')
core_sources += files(
  'caption.c',
)

subdir('prune')
subdir('layout')
subdir('draw')
subdir('flame')
