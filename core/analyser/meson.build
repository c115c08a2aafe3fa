core_sources += files('json_line.cc')
