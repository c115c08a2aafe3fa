learn_sources += files('neighbours.cc', 'outcome.cc', 'protocols.cc')
