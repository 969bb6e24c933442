unit_tests += {
  'samples': files('main.c', 'test-jobs.c', 'test-loading.c', 'test-properties.c', 'test-threads.c'),
}
