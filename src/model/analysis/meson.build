core_sources += files(
  'analysis.c',
  'scope.c',
)
