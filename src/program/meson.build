# The headers here are the ones that later layers use. The folders hold their code.
core_sources += files(
  'module-search.c',
  'named.c',
  'program.c',
  'vdso.c',
)

subdir('object')
subdir('functions')
subdir('names')
subdir('debug')
subdir('dwarf')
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
