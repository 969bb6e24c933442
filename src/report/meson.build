core_sources += files('csv.c', 'options-file.c')
