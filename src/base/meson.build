core_sources += files(
  'components.c',
  'error.c',
  'file.c',
  'key-table.c',
  'output.c',
  'parallel.c',
  'progress.c',
  'sort.c',
  'text.c',
)
