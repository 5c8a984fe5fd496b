# A test whose name starts with "fails" or "skipped" is that in Meson, and every other passes.
project('runners', 'c')
probe = executable('probe', 'probe.c', 'sum.c', dependencies: dependency('threads'))
sh = find_program('sh')
add_test_setup('usual', env: ['SETUP=usual'], exclude_suites: 'slow', is_default: true,
               timeout_multiplier: 3)

foreach name : ['single', 'threads', 'fork', 'unsteady']
  test(name, probe, args: name)
endforeach
test('data', probe, args: ['data', 'numbers.txt'], workdir: meson.current_source_dir() / 'data')
test('fails_by_crash', probe, args: 'crash')
test('fails_by_hang', probe, args: 'hang', timeout: 1, is_parallel: false)
test('gets_more_time', sh, args: ['-c', 'sleep 1.2'], timeout: 1)
test('skipped_as_slow', probe, args: 'hang', suite: 'slow')

test('should_fail', sh, args: ['-c', 'exit 3'], should_fail: true, priority: 1)
test('fails_by_passing', sh, args: ['-c', 'true'], should_fail: true)
test('fails_hard', sh, args: ['-c', 'exit 99'], should_fail: true)
test('skipped_by_status', sh, args: ['-c', 'exit 77'])
longer_path = environment()
longer_path.prepend('PATH', '/absent')
test('environment', sh, env: longer_path,
     args: ['-c', 'echo $SETUP $PATH | grep "^usual /absent:"'])
test('tap', sh, protocol: 'tap', args: ['-c', 'echo 1..2; echo ok; echo "not ok # TODO"'])
test('fails_in_tap', sh, protocol: 'tap', args: ['-c', 'echo 1..2; echo ok; echo not ok'])
test('fails_its_plan', sh, protocol: 'tap', args: ['-c', 'echo 1..2; echo ok'])
test('skipped_in_tap', sh, protocol: 'tap', args: ['-c', 'echo "1..0 # SKIP"'])
