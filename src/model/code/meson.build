core_sources += files(
  'calls.c',
  'lines.c',
  'listing.c',
  'places.c',
  'sources.c',
)
