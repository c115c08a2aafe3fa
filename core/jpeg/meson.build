core_sources += files('decoder.cc', 'exif.cc', 'library.cc')
