unit_tests += {'recording-format': files('test-recording-format.c')}
