# The window looks for the recorder beside itself.
recorder_link = custom_target(
  output: 'gmonscope-record',
  command: ['ln', '-sfr', gmonscope_record, '@OUTPUT@'],
)
test_window = executable(
  'test-window',
  files('comparing.c', 'driver.c', 'habits.c', 'input.c', 'opening.c', 'own-code.c', 'recording.c', 'sampled.c', '../tables/reading.c', 'saving.c', 'threads.c', 'timeline.c', 'trees.c', 'views.c'),
  c_pch: gtk_headers,
  dependencies: gui_support_dep,
  link_depends: recorder_link,
)
window_env = test_env
window_env.set('GMONSCOPE_EXAMPLE', meson.project_source_root() / 'data' / 'example')

# GTK's file chooser and GIO's MIME code leak, in stacks that no suppression can tell from ours.
chooser_env = window_env
chooser_env.set('ASAN_OPTIONS', 'detect_leaks=0')

test(
  'window',
  in_display,
  args: test_window,
  env: chooser_env,
  protocol: 'tap',
  suite: 'gui',
  timeout: 600,
  # It takes the longest, so the others run beside it.
  priority: 1,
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
executable('bench-timeline', 'bench-timeline.c', dependencies: gui_support_dep)
