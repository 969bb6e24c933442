core_sources += files(
  'call-counts.c',
  'clocks.c',
  'load.c',
  'merge.c',
  'modules.c',
  'mpi.c',
  'openmp.c',
  'portable.c',
  'processes.c',
  'remarks.c',
  'trace-file.c',
)
