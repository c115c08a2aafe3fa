core_test_sources += files('tracker_test.cc', 'view_test.cc')
