gui_tests += {'stacks-view': files('test-stacks-view.c') + crash_sources}
