unit_tests += {'job-formats': files('test-job-formats.c', 'test-mangled.c')}
