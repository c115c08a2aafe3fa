core_sources += files('gist.cc', 'pooling.cc', 'sums.cc', 'texture.cc', 'tone.cc')
