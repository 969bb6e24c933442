core_sources += files(
  'calls.c',
  'hottest-place.c',
  'lines.c',
  'listing.c',
  'loops.c',
  'places.c',
  'sources.c',
)
