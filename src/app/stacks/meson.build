app_sources += files('stack-rows.c', 'stacks-view.c')
ui_files += ['frame-row.ui', 'stack-row.ui', 'stacks-view.ui', 'stacks.css']
