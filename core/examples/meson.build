classify_jpeg = executable('classify-jpeg', 'classify_jpeg.cc', dependencies: core_dep)
