simulation_sources = files('simulation.c')
unit_tests += {
  'ranks': files('main.c', 'test-advice.c', 'test-diff.c', 'test-noise.c', 'test-spread.c')
  + simulation_sources,
}
