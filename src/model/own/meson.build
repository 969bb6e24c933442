core_sources += files('fold-gmon.c', 'fold-samples.c', 'folding.c', 'my-code.c', 'own-code.c')
