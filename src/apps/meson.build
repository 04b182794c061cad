subdir('command')
subdir('vmon')
subdir('cprof')
subdir('merge')
if has_gui
  subdir('vprof')
endif
