core_sources += files(
  'control-flow.c',
  'drafts.c',
  'jump-tables.c',
  'loops.c',
  'nesting.c',
  'operations.c',
)
