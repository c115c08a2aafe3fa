plugin_sources = files()
plugin_deps = [core_dep, gst_dep, gst_base_dep, gst_video_dep]
plugin_args = []
subdir('consumers')
