app_sources += files('metric-chooser.c', 'thread-picker.c', 'thread-tables.c')
ui_files += ['thread-picker.ui']
