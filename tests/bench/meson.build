executable('make-job', 'make-job.c', dependencies: core_dep)
