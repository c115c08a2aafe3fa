plugin_sources = files(
  'follow.cc',
  'frame_timer.cc',
  'input_watch.cc',
  'mapped_frame.cc',
  'meta.cc',
  'raw_formats.cc',
  'scene_controls.cc',
  'scene_element.cc',
  'scene_filter.cc',
  'scene_options.cc',
  'view_file.cc',
)
plugin_deps = [core_dep, gst_dep, gst_base_dep, gst_video_dep]
plugin_args = []

if gst_dep.version().version_compare('>= 1.24')
  gst_analytics_dep = dependency('gstreamer-analytics-1.0', include_type: 'system', required: false)
  if gst_analytics_dep.found()
    plugin_deps += gst_analytics_dep
    plugin_args += ['-DLDOSCENE_HAVE_ANALYTICS', '-DGST_USE_UNSTABLE_API']
  endif
endif

subdir('consumers')

# All but the entry points, so that the tool and the tests can link it too.
plugin_include = include_directories('..')
plugin_lib = static_library('ldoscene-elements', plugin_sources,
  include_directories: plugin_include,
  dependencies: plugin_deps,
  cpp_args: plugin_args + ['-ffunction-sections', '-fdata-sections'],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
plugin_dep = declare_dependency(link_with: plugin_lib, include_directories: plugin_include,
                                dependencies: plugin_deps, compile_args: plugin_args)

# Hidden visibility alone would still export the standard library's templates.
plugin_exports = meson.current_source_dir() / 'exports.map'
plugin_entry = files('plugin.cc')
plugin = shared_library('gstldoscene', plugin_entry,
  dependencies: plugin_dep,
  link_args: ['-Wl,--version-script=' + plugin_exports, '-Wl,--gc-sections'],
  link_depends: plugin_exports,
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')

install_headers('meta_names.h', subdir: 'ldoscene')

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', meson.current_build_dir())
devenv.set('GST_REGISTRY', meson.project_build_root() / 'registry.bin')
meson.add_devenv(devenv)
