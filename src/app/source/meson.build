app_sources += files(
  'assembly-page.c',
  'assembly-view.c',
  'code-menus.c',
  'code-pane.c',
  'code-view.c',
  'cursor-keeper.c',
  'editor.c',
  'edits.c',
  'heat-gutter.c',
  'hot-marks.c',
  'inlining.c',
  'page.c',
  'source-page.c',
  'source-view.c',
)
ui_files += ['code-pane.css', 'code-pane.ui']
