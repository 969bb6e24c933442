gui_tests += {'graph-view': files('test-graph-view.c')}

executable('bench-graph', 'bench-graph.c', dependencies: gui_support_dep)
