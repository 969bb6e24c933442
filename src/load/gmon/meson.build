core_sources += files(
  'attribute-calls.c',
  'attribute-samples.c',
  'candidate.c',
  'earlier-build.c',
  'executable.c',
  'infer-calls.c',
  'library.c',
  'load.c',
  'match.c',
  'remarks.c',
  'repeats.c',
  'runs.c',
)
