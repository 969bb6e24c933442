fuzz_targets += {'archive': files('fuzz-archive.c')}
