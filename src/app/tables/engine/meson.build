app_sources += files(
  'arrange.c',
  'column.c',
  'expansion.c',
  'row-widgets.c',
  'rows.c',
  'table-cell.c',
  'table-columns.c',
  'table-model.c',
  'table-output.c',
  'table.c',
)
ui_files += ['table.css', 'table.ui']
