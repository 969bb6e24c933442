fuzz_targets += {
  'names': files('fuzz-names.c'),
  'program': files('fuzz-program.c'),
}
