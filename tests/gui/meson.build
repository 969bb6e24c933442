in_display = find_program('in-display')

subdir('graph')
subdir('ranks')
subdir('source')
subdir('stacks')
subdir('tables')
subdir('window')
