app_sources += files(
  'canvas.c',
  'describe.c',
  'drawing.c',
  'gestures.c',
  'keys.c',
  'painting.c',
  'picture.c',
  'timeline-view.c',
)
ui_files += ['timeline.css', 'timeline-view.ui']
