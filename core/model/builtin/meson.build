# Each NAME.json here is compiled in. The trainer writes its weights last, and they go in as numbers:
# as text they would be twice the size, and parsing them would be most of a stream's start-up.
builtin_models = ['light', 'setting', 'road', 'visibility', 'naturalness', 'naturalness-ldo',
                  'openness', 'shot', 'place']

builtin_weights = []
builtin_entries = []
foreach name : builtin_models
  parts = import('fs').read(name + '.json').split('"weights": ')
  array = 'kWeights@0@'.format(builtin_weights.length())
  numbers = parts[1].replace('[', '').replace(']', '').replace('}', '')
  builtin_weights += 'constexpr float @0@[] = {@1@};'.format(array, numbers)
  builtin_entries += '{"@0@", R"json(@1@"weights": []})json", @2@},'.format(name, parts[0], array)
endforeach
core_sources += configure_file(input: 'builtin_models.cc.in', output: 'builtin_models.cc',
                               configuration: {'WEIGHTS': '\n'.join(builtin_weights),
                                               'ENTRIES': '\n'.join(builtin_entries)})
