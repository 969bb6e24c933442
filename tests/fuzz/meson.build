fuzz_targets += {'folded': files('fuzz-folded.c')}
fuzz_targets += {'gmon': files('fuzz-gmon.c')}
fuzz_targets += {'perf-data': files('fuzz-perf-data.c')}
fuzz_targets += {'recording': files('fuzz-recording.c')}
fuzz_targets += {'unwind': files('fuzz-unwind.c')}

subdir('archive')
subdir('cli')
subdir('job')
subdir('program')

# Without libFuzzer a target is linked with a main that replays its seeds.
foreach name, sources : fuzz_targets
  seeds = meson.current_source_dir() / 'seeds' / name
  if get_option('fuzz')
    target = executable('fuzz-' + name, sources, dependencies: support_dep, link_args: '-fsanitize=fuzzer')
    arguments = ['-runs=0', seeds]
  else
    target = executable('fuzz-' + name, sources, 'replay.c', dependencies: support_dep)
    arguments = [seeds]
  endif
  test('fuzz-' + name, target, args: arguments, env: test_env, suite: 'fuzz', timeout: 120)
endforeach
