learn_test_sources += files('neighbours_test.cc', 'protocols_test.cc')
