test_window = executable(
  'test-window',
  files('comparing.c', 'driver.c', 'habits.c', 'opening.c', 'saving.c', 'views.c'),
  dependencies: gui_support_dep,
)
window_env = test_env
window_env.set('GMONSCOPE_EXAMPLE', meson.project_source_root() / 'data' / 'example')

test(
  'window',
  in_display,
  args: test_window,
  env: window_env,
  protocol: 'tap',
  suite: 'gui',
  timeout: 600,
)
test(
  'window-wayland',
  find_program('in-weston'),
  args: [test_window, '-p', '/window/views'],
  env: window_env,
  protocol: 'tap',
  suite: 'gui',
  timeout: 300,
)
test(
  'window-outside',
  in_display,
  args: [files('outside.py'), gmonscope],
  env: window_env,
  suite: 'gui',
  timeout: 600,
)

executable('bench-window', 'bench.c', dependencies: gui_support_dep)
