gui_tests += {'tables': files('reading.c', 'test-tables.c', 'test-table-engine.c')}
