executable('bench-graph', 'bench-graph.c', dependencies: gui_support_dep)
