# Each NAME.json here is compiled in as text, and parsed when it is first asked for.
builtin_models = ['light', 'setting', 'road', 'visibility', 'naturalness', 'naturalness-ldo',
                  'openness', 'shot', 'place']

builtin_entries = []
foreach name : builtin_models
  text = import('fs').read(name + '.json')
  builtin_entries += '{"@0@", R"json(@1@)json"sv},'.format(name, text)
endforeach
core_sources += configure_file(input: 'builtin_texts.cc.in', output: 'builtin_texts.cc',
                               configuration: {'ENTRIES': '\n'.join(builtin_entries)})
