plugin_sources += files(
  'actor.cc',
  'backlog.cc',
  'consumer.cc',
  'consumers.cc',
  'names.cc',
  'pipeline_search.cc',
  'profile.cc',
  'profile_file.cc',
  'profile_step.cc',
  'router.cc',
  'scene_feed.cc',
  'switch.cc',
  'switch_pad.cc',
  'text.cc',
  'text_writer.cc',
  'timeline.cc')

overlay_dep = dependency('pangocairo', include_type: 'system', required: get_option('overlay'))
if overlay_dep.found()
  plugin_sources += files('blend.cc', 'canvas.cc', 'field_drawing.cc', 'overlay.cc', 'panel.cc')
  plugin_deps += overlay_dep
  plugin_args += '-DLDOSCENE_WITH_OVERLAY'
endif
