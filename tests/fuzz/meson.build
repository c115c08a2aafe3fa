foreach target : ['jpeg', 'model']
  seeds = executable(target + '-seeds', target + '_seeds.cc',
    dependencies: support_dep, override_options: test_options)
  # Compiled in every build, so that it cannot rot.
  entry = static_library(target + '-fuzzer-entry', target + '_fuzzer.cc', 'vector_target.cc',
    dependencies: support_dep, override_options: test_options)
  if get_option('fuzzers')
    fuzzer = executable(target + '-fuzzer',
      link_whole: entry, dependencies: support_dep, link_args: '-fsanitize=fuzzer')
    foreach width : ['widest', 'narrowest']
      test('fuzz-@0@-@1@'.format(target, width), files('fuzz'),
        args: [fuzzer, seeds, width, '-seed=1', '-runs=3000'], suite: 'fuzz', timeout: 300)
    endforeach
  endif
endforeach
