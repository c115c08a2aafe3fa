core_test_sources += files('decoder_test.cc')
