core_sources += files(
  'header.c',
  'queue.c',
  'reader.c',
  'records.c',
)
core_deps += dependency('libzstd', include_type: 'system')
