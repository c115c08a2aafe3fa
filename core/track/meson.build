core_sources += files('frame_clock.cc', 'learnt_view.cc', 'look.cc', 'tracker.cc',
                      'view_check.cc', 'view_monitor.cc')
