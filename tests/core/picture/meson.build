core_test_sources += files('frame_reader_test.cc')
