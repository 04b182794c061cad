source_root = include_directories('.')

from_programs = {}
foreach kind : ['libdir', 'libexecdir', 'datadir']
  from_programs += {
    kind: run_command(
      'realpath',
      '--canonicalize-missing',
      '--no-symlinks',
      '--relative-to=' + get_option('prefix') / get_option('bindir'),
      get_option('prefix') / get_option(kind),
      check: true,
    ).stdout().strip(),
  }
endforeach

configure_file(
  output: 'config.h',
  configuration: {
    'APPLICATION_ID': '"@0@"'.format(application_id),
    'GETTEXT_PACKAGE': '"@0@"'.format(meson.project_name()),
    'LIBRARY_FOLDER_FROM_PROGRAMS': '"@0@"'.format(from_programs['libdir']),
    'LIBEXEC_FROM_PROGRAMS': '"@0@"'.format(from_programs['libexecdir']),
    'DATA_FROM_PROGRAMS': '"@0@"'.format(from_programs['datadir']),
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
