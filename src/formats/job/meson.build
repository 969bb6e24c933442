core_sources += files(
  'core-file.c',
  'counters.c',
  'gcov-binary.c',
  'gcov-json.c',
  'gcov.c',
  'hpm.c',
  'libhpm.c',
  'mpi.c',
  'perf.c',
  'reader.c',
  'recognise.c',
  'scan.c',
)
