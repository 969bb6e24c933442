subdir('preload')

bin_to_pkglibdir = run_command(
  'realpath',
  '-ms',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir') / 'gmonscope',
  check: true,
).stdout().strip()

# The linker keeps only the libraries that are used, which leaves out all that draw.
gmonscope_record = executable(
  'gmonscope-record',
  'command.c',
  'destination.c',
  'launcher.c',
  'main.c',
  'messages.c',
  'options.c',
  'perf/events.c',
  'perf/rings.c',
  'perf/sampler.c',
  'samplers.c',
  'session.c',
  'signals.c',
  'targets/modules.c',
  'targets/proc.c',
  'targets/targets.c',
  'targets/usage.c',
  'timer/sampler.c',
  'waits.c',
  c_args: '-DGMS_BIN_TO_PKGLIBDIR="@0@"'.format(bin_to_pkglibdir),
  c_pch: glib_headers,
  dependencies: core_dep,
  link_depends: preload_lib,
  install: true,
)
recorder = [gmonscope_record]
