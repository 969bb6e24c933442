unit_tests += {'base': files('test-base.c')}
