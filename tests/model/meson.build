unit_tests += {
  'model': files(
    'helpers.c',
    'test-corpus.c',
    'test-layouts.c',
    'test-loading.c',
    'test-model.c',
    'test-numbers.c',
    'test-ranges.c',
    'test-reruns.c',
    'test-runs.c',
    'test-small-runtimes.c',
    'test-sources.c',
    'test-unseen.c',
  ),
}

subdir('archive')
subdir('job')
subdir('ranks')
subdir('samples')
