core_test_sources += files('describer_test.cc', 'ldo_test.cc')
