# The headers here are the ones that later layers use. Most of their code is in the folders.
core_sources += files(
  'download.c',
  'function-names.c',
  'module-search.c',
  'named.c',
  'places.c',
  'program.c',
  'twins.c',
  'vdso.c',
)

subdir('object')
subdir('functions')
subdir('names')
subdir('debug')
subdir('debug-files')
subdir('dwarf')
subdir('decode')
subdir('code')
subdir('loops')
subdir('perf')
subdir('unwind')

libdwarf = dependency('libdwarf', required: false, include_type: 'system')
if not libdwarf.found()
  # Releases up to 2021 have no pkg-config file.
  libdwarf = cc.find_library('dwarf', has_headers: 'libdwarf/libdwarf.h')
endif

core_deps += [
  libdwarf,
  cc.find_library('iberty'),
  dependency('capstone', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('threads'),
  dependency('zlib', include_type: 'system'),
]
