core_sources += files('analyser.cc', 'json_line.cc')
