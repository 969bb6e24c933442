unit_tests += {'graph': files('fixture.c', 'test-drawing.c', 'test-paths.c', 'test-pruning.c', 'test-spine.c')}
