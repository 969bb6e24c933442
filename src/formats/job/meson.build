core_sources += files(
  'core-file.c',
  'counters.c',
  'gcov.c',
  'gcov-json.c',
  'hpm.c',
  'mpi.c',
  'perf.c',
  'reader.c',
  'recognise.c',
  'scan.c',
)
