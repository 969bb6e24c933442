fuzz_targets += {'command-line': files('fuzz-command-line.c')}
