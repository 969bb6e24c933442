core_sources += files(
  'calls.c',
  'lines.c',
  'listing.c',
  'loops.c',
  'places.c',
  'sources.c',
)
