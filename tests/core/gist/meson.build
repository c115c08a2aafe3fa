core_test_sources += files('gist_test.cc', 'reference.cc')
