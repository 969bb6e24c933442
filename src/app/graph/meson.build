app_sources += files(
  'actions.c',
  'backing.c',
  'camera.c',
  'canvas.c',
  'chips.c',
  'gestures.c',
  'graph-view.c',
  'history.c',
  'keys.c',
  'marks.c',
  'minimap.c',
  'options.c',
)
ui_files += ['graph-options.ui', 'graph-view.ui', 'graph.css']
