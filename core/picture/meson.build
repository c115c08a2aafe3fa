core_sources += files('blocks.cc')
