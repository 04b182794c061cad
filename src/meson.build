source_root = include_directories('.')

configure_file(
  output: 'config.h',
  configuration: {
    'APPLICATION_ID': '"@0@"'.format(application_id),
    'GETTEXT_PACKAGE': '"@0@"'.format(meson.project_name()),
    'LOCALE_FOLDER': '"@0@"'.format(get_option('prefix') / get_option('localedir')),
    'VPROF_VERSION': '"@0@"'.format(meson.project_version()),
  },
)
base = declare_dependency(dependencies: glib, include_directories: source_root)

# Data flows down this list, and includes point up it.
subdir('capture')
subdir('collect')
subdir('model')
subdir('formats')
subdir('symbols')
