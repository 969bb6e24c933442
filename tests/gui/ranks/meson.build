gui_tests += {
  'ranks-views': files('main.c', 'test-advice-view.c', 'test-picker.c', 'test-ranks-view.c')
  + simulation_sources,
}

executable('bench-heat-map', 'bench-heat-map.c', dependencies: gui_support_dep)
