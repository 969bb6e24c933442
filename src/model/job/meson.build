core_sources += files(
  'counter-regions.c',
  'gcov-tool.c',
  'job.c',
  'line-counts.c',
  'loader.c',
  'metrics.c',
  'mpi-ranks.c',
  'problems.c',
  'stack-order.c',
  'stacks.c',
  'which-job.c',
  'which-rank.c',
)
