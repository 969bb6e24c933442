app_sources += files(
  'flame-view.c',
  'frames.c',
)
ui_files += ['flame-view.ui']
