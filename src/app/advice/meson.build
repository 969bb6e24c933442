app_sources += files('advice-view.c', 'finding-row.c')
ui_files += ['advice-view.ui', 'advice.css', 'finding-row.ui']
