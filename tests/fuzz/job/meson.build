fuzz_targets += {
  'core-file': files('fuzz-core-file.c'),
  'counters': files('fuzz-counters.c'),
  'gcov': files('fuzz-gcov.c'),
  'mpi': files('fuzz-mpi.c'),
}
