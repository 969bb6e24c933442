test(
  'record',
  executable(
    'test-record',
    '../cli/run.c',
    'main.c',
    'test-folders.c',
    'test-passing.c',
    'test-perf-event.c',
    'test-timer.c',
    dependencies: support_dep,
  ),
  depends: gmonscope_cli,
  env: test_env,
  protocol: 'tap',
  suite: 'programs',
  timeout: 300,
)
