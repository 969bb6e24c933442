core_sources += files(
  'address-space.c',
  'expression.c',
  'frame-index.c',
  'frame-table.c',
  'machine.c',
  'step.c',
  'unwinder.c',
)
