if has_gui
  i18n.merge_file(
    input: application_id + '.desktop.in',
    output: application_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: get_option('datadir') / 'applications',
  )
  i18n.merge_file(
    input: application_id + '.metainfo.xml.in',
    output: application_id + '.metainfo.xml',
    po_dir: '../po',
    install: true,
    install_dir: get_option('datadir') / 'metainfo',
  )
  i18n.merge_file(
    input: application_id + '.mime.xml.in',
    output: application_id + '.xml',
    po_dir: '../po',
    data_dirs: '../po',
    install: true,
    install_dir: get_option('datadir') / 'mime/packages',
  )
  install_data(
    application_id + '.svg',
    install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
  )

  # Packagers install into DESTDIR, where meson leaves these caches alone.
  if meson.version().version_compare('>= 0.64')
    import('gnome').post_install(
      update_desktop_database: find_program('update-desktop-database', required: false).found(),
      update_mime_database: find_program('update-mime-database', required: false).found(),
    )
  endif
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

install_data(
  'examples/cg.c',
  'examples/diffusion.py',
  'examples/histogram.c',
  'examples/md.c',
  'examples/orbits.c',
  'examples/pairs.f90',
  'examples/particles.c',
  'examples/smooth.c',
  install_dir: get_option('datadir') / 'vprof/examples',
)
