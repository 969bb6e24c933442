unit_tests += {
  'inputs': files('test-inputs.c', 'collect.c'),
  'save': files('test-save.c', 'collect.c'),
  'unpack': files('test-unpack.c', 'collect.c'),
}
