app_sources += files('command.c', 'output.c', 'record-dialog.c', 'run.c')
ui_files += ['record-dialog.ui', 'record.css']
