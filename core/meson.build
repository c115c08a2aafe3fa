core_include = include_directories('.')
core_libraries = [jpeg_dep, highway_dep, json_dep, threads_dep]

core_sources = []
subdir('jpeg')
subdir('picture')
subdir('descriptor')
subdir('model')
subdir('track')
subdir('analyser')

core_lib = static_library('ldoscene', core_sources,
  include_directories: core_include,
  dependencies: core_libraries,
  cpp_args: ['-ffunction-sections', '-fdata-sections'],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  install: true)
core_dep = declare_dependency(link_with: core_lib, include_directories: core_include,
                              dependencies: core_libraries)

subdir('examples')

install_headers('ldoscene/analyser.h', 'ldoscene/frame.h', subdir: 'ldoscene')
import('pkgconfig').generate(core_lib,
  description: 'Scene classification from 8x8 DCT blocks',
  requires: ['libjpeg', 'libhwy'])

# Training and evaluation serve the tool only, and stay out of the plugin.
if build_tool
  learn_sources = []
  subdir('learn')
  subdir('evaluate')
  learn_lib = static_library('ldoscene-learn', learn_sources,
    dependencies: [core_dep, eigen_dep, lbfgs_dep])
  learn_dep = declare_dependency(link_with: learn_lib,
                                 dependencies: [core_dep, eigen_dep, lbfgs_dep])
endif
