unit_tests += {'folded': files('test-folded.c')}

subdir('archive')
subdir('job')
subdir('recording')
