app_sources += files(
  'selecting.c',
  'tree-tables.c',
  'tree-tools.c',
  'tree-view.c',
)
ui_files += ['tree-tools.ui']
