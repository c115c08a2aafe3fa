learn_test_sources += files()
