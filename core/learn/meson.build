learn_sources += files('parallel.cc')
