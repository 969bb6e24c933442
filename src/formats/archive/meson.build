core_sources += files(
  'manifest.c',
  'packing.c',
  'reader.c',
  'scratch.c',
  'writer.c',
)
core_deps += [
  dependency('libarchive', version: '>= 3.4', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
