test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-criticals',
  'GSETTINGS_BACKEND': 'memory',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  'LC_ALL': 'C.UTF-8',
})

support_dep = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/profiles.c',
    'support/recordings.c',
    'support/support.c',
    'support/traces.c',
    dependencies: core_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: core_dep,
)

# Each folder adds to these: the name of a program, and its sources.
unit_tests = {}
gui_tests = {}
fuzz_targets = {}

subdir('base')
subdir('formats')
subdir('program')
subdir('model')
subdir('perf')
subdir('graph')
subdir('cli')
if recorder.length() > 0
  subdir('record')
endif
subdir('fuzz')
subdir('bench')

foreach name, sources : unit_tests
  test(
    name,
    executable('test-' + name, sources, c_pch: glib_headers, dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'unit',
    timeout: 180,
  )
endforeach

if get_option('gui')
  subdir('gui')
endif
