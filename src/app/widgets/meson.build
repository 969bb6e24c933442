app_sources += files(
  'chooser.c',
  'column-view.c',
  'dialogs.c',
  'drawing.c',
  'legend.c',
  'row-names.c',
  'style.c',
  'toast.c',
  'widgets.c',
)
ui_files += ['legend.ui', 'style.css', 'toast.ui']
