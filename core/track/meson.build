core_sources += files('tracker.cc')
