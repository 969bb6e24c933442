core_sources += files('kernel.c', 'stacks.c')
