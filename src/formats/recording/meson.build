recording_sources = files(
  'names.c',
  'reader.c',
  'writer.c',
)
core_sources += recording_sources
