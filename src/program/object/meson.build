core_sources += files(
  'elf-headers.c',
  'elf-stubs.c',
  'elf-symbols.c',
  'object.c',
  'pe.c',
  'symbols.c',
)
