if has_gui
  i18n.merge_file(
    input: application_id + '.desktop.in',
    output: application_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: get_option('datadir') / 'applications',
  )
  install_data(
    application_id + '.svg',
    install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
  )
endif

install_data('examples/heat.c', install_dir: get_option('datadir') / 'vprof/examples')

openmp = dependency('openmp', required: get_option('tests'))
if openmp.found()
  # Built as a user would build a program to profile.
  demo = executable(
    'heat',
    'examples/heat.c',
    dependencies: [openmp, cc.find_library('m')],
    override_options: ['b_sanitize=none', 'optimization=2', 'debug=true'],
    install: has_gui,
    install_dir: get_option('libexecdir') / 'vprof',
  )
endif

install_data('examples/cg.c', 'examples/md.c', install_dir: get_option('datadir') / 'vprof/examples')
