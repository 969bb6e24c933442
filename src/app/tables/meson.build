app_sources += files(
  'arc-rows.c',
  'calls-table.c',
  'common-columns.c',
  'files-table.c',
  'functions-table.c',
  'lines-table.c',
  'loops-table.c',
  'relatives-tables.c',
  'relatives-view.c',
)
ui_files += ['relatives-view.ui']
subdir('engine')
