source_root = include_directories('.')

library_folder_from_programs = run_command(
  'realpath',
  '--canonicalize-missing',
  '--no-symlinks',
  '--relative-to=' + get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir'),
  check: true,
).stdout().strip()

configure_file(
  output: 'config.h',
  configuration: {
    'APPLICATION_ID': '"@0@"'.format(application_id),
    'GETTEXT_PACKAGE': '"@0@"'.format(meson.project_name()),
    'LIBRARY_FOLDER_FROM_PROGRAMS': '"@0@"'.format(library_folder_from_programs),
    'LIBRARY_FOLDER_IN_BUILD': '"../collect"',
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
subdir('analysis')
subdir('load')
subdir('tables')
subdir('charts')
subdir('report')
subdir('command')
subdir('vmon')
subdir('cprof')
if has_gui
  subdir('vprof')
endif
