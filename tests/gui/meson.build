in_display = find_program('in-display')
gui_support_dep = declare_dependency(
  link_with: static_library('gui-harness', 'harness.c', dependencies: [app_dep.partial_dependency(compile_args: true, includes: true), support_dep]),
  dependencies: [app_dep, support_dep],
)

subdir('graph')
subdir('ranks')
subdir('source')
subdir('stacks')
subdir('tables')
subdir('window')

foreach name, sources : gui_tests
  test(
    name,
    in_display,
    args: executable('test-' + name, sources, dependencies: gui_support_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'gui',
    timeout: 300,
  )
endforeach
