unit_tests += {'base': files('test-base.c'), 'digraph': files('test-digraph.c')}
