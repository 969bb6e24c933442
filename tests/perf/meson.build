unit_tests += {
  'perf-data': files(
    'main.c',
    'test-recorded.c',
    'test-records.c',
    'writer.c',
  ),
}
