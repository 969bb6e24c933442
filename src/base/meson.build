core_sources += files(
  'components.c',
  'decode.c',
  'dominators.c',
  'ending.c',
  'error.c',
  'file.c',
  'fit.c',
  'heap.c',
  'ids.c',
  'key-table.c',
  'memory.c',
  'output.c',
  'parallel.c',
  'progress.c',
  'reach.c',
  'read-files.c',
  'sort.c',
  'text.c',
)
core_deps += [
  dependency('icu-i18n', include_type: 'system'),
  dependency('icu-uc', include_type: 'system'),
]
