core_sources += files()
subdir('gist')
