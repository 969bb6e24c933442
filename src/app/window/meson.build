app_main = files('main.c')
app_sources += files(
  'actions.c',
  'application.c',
  'banner.c',
  'code-switch.c',
  'finder.c',
  'matches.c',
  'questions.c',
  'saving.c',
  'split.c',
  'tabs.c',
  'title.c',
  'welcome.c',
  'window.c',
  'workspace.c',
)
ui_files += [
  'banner.ui',
  'code-switch.ui',
  'finder.ui',
  'icons/scalable/apps/' + app_id + '.svg',
  'shortcuts.ui',
  'table-tools.ui',
  'tabs.ui',
  'welcome.ui',
  'window.css',
  'window.ui',
]
