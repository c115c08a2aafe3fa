core_sources += files('catalogue.cc', 'dot.cc', 'files.cc', 'model.cc', 'model_file.cc',
                      'scores.cc', 'text.cc')
subdir('builtin')
