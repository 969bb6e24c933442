unit_tests += {'recognition': files('test-recognition.c')}
