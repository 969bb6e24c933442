core_sources += files(
  'entry.c',
  'file.c',
  'lines.c',
  'package.c',
  'ranges.c',
  'scopes.c',
  'split.c',
  'units.c',
)
