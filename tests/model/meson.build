subdir('archive')
subdir('job')
subdir('ranks')
