subdir('archive')
subdir('job')
