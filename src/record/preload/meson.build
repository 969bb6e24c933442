# This goes into other people's programs, so it needs only libc and is never instrumented. Its tail
# calls need optimization, and its signal handler must not bind symbols lazily.
preload_lib = shared_module(
  'gmonscope-preload',
  'messages.c',
  'process.c',
  'signals.c',
  'threads.c',
  include_directories: src_include,
  dependencies: [dependency('dl'), dependency('threads')],
  c_args: ['-O2', '-fno-sanitize=all'] + (get_option('fuzz') ? ['-fno-sanitize=fuzzer-no-link'] : []),
  link_args: '-Wl,-z,now',
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  install: true,
  install_dir: get_option('libdir') / 'gmonscope',
)
