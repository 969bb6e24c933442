app_sources += files(
  'arrange.c',
  'calls-table.c',
  'column.c',
  'common-columns.c',
  'files-table.c',
  'functions-table.c',
  'lines-table.c',
  'relatives-tables.c',
  'relatives-view.c',
  'row-widgets.c',
  'rows.c',
  'table-cell.c',
  'table-columns.c',
  'table-model.c',
  'table-output.c',
  'table.c',
)
ui_files += ['relatives-view.ui', 'table.css', 'table.ui']
