subdir('archive')
subdir('job')
subdir('recording')
