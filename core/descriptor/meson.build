core_sources += files('ldo.cc', 'orientations.cc')
subdir('gist')
