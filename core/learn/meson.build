learn_sources += files()
