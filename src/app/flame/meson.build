app_sources += files('flame-view.c')
ui_files += ['flame-view.ui']
