core_sources += files(
  'branch.c',
  'call-sites.c',
  'clones.c',
  'cxx.c',
  'debug-file.c',
  'debug.c',
  'debuginfod.c',
  'download.c',
  'dwarf/entry.c',
  'dwarf/file.c',
  'dwarf/lines.c',
  'dwarf/package.c',
  'dwarf/scopes.c',
  'dwarf/ranges.c',
  'dwarf/split.c',
  'dwarf/units.c',
  'elf-headers.c',
  'elf-stubs.c',
  'elf-symbols.c',
  'fortran.c',
  'function-names.c',
  'functions.c',
  'instructions.c',
  'languages.c',
  'module-search.c',
  'named.c',
  'nameless.c',
  'names.c',
  'object.c',
  'paths.c',
  'pe.c',
  'places.c',
  'program.c',
  'references.c',
  'roles.c',
  'shorten.c',
  'stabs.c',
  'starts.c',
  'suffix.c',
  'symbols.c',
  'twins.c',
  'uses.c',
  'vdso.c',
  'x86-length.c',
)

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
subdir('loops')
