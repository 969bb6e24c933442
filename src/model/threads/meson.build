core_sources += files('groups.c', 'teams.c', 'timeline.c', 'usage.c')
