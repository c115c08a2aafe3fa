learn_test_sources += files('builtin_test.cc', 'fit_test.cc', 'train_test.cc')
