unit_tests += {
  'program': files(
    'common.c',
    'test-code.c',
    'test-damage.c',
    'test-debug-files.c',
    'test-functions.c',
    'test-lines.c',
    'test-loops.c',
    'test-names.c',
    'test-starts.c',
  ),
}
