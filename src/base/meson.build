core_sources += files(
  'components.c',
  'error.c',
  'file.c',
  'fit.c',
  'ids.c',
  'key-table.c',
  'memory.c',
  'output.c',
  'parallel.c',
  'progress.c',
  'sort.c',
  'text.c',
)
