crash_sources = files('crash.c')
unit_tests += {
  'job': files('test-job.c', 'test-line-counts.c', 'test-stacks.c') + crash_sources,
}
