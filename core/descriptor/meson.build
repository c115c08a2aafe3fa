core_sources += files('describer.cc', 'ldo.cc', 'ldo_settings.cc', 'orientations.cc')
subdir('gist')
