app_sources += files(
  'builds.c',
  'drop-zone.c',
  'load.c',
  'opener.c',
  'remembered.c',
  'siblings.c',
  'watcher.c',
)
ui_files += ['drop-zone.ui']
