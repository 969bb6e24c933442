core_sources += files(
  'attribute-calls.c',
  'attribute-samples.c',
  'candidate.c',
  'executable.c',
  'library.c',
  'match.c',
  'remarks.c',
  'repeats.c',
  'runs.c',
)
