core_sources += files(
  'address-space.c',
  'expression.c',
  'frame-table.c',
  'machine.c',
  'step.c',
  'unwinder.c',
)
