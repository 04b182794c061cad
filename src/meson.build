source_root = include_directories('.')

from_programs = {}
foreach kind : ['libdir', 'libexecdir', 'datadir', 'localedir']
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

papi = dependency('papi', required: get_option('papi'))
graphviz = dependency('libgvc', required: get_option('graphviz'))

# PAPI's library is named by the first two parts of its version.
papi_version = papi.found() ? papi.version().split('.') : ['0', '0']
papi_folder = papi.found() ? papi.get_variable('libdir', default_value: '') : ''
papi_folder_when_run = get_option('papi_folder') != '' ? get_option('papi_folder') : papi_folder

configure_file(
  output: 'config.h',
  configuration: {
    'APPLICATION_ID': '"@0@"'.format(application_id),
    'GETTEXT_PACKAGE': '"@0@"'.format(meson.project_name()),
    'LIBRARY_FOLDER_FROM_PROGRAMS': '"@0@"'.format(from_programs['libdir']),
    'LIBEXEC_FROM_PROGRAMS': '"@0@"'.format(from_programs['libexecdir']),
    'DATA_FROM_PROGRAMS': '"@0@"'.format(from_programs['datadir']),
    'LIBRARY_FOLDER_IN_BUILD': '"../../collect"',
    'LOCALE_FOLDER_FROM_PROGRAMS': '"@0@"'.format(from_programs['localedir']),
    'LOCALE_FOLDER_IN_BUILD': '"../../../po"',
    'PAPI_LIBRARY_FOLDER': '"@0@"'.format(papi_folder_when_run),
    'PAPI_LIBRARY_NAME': '"libpapi.so.@0@.@1@"'.format(papi_version[0], papi_version[1]),
    'VPROF_VERSION': '"@0@"'.format(meson.project_version()),
  },
)

# Data flows down this list, and includes point up it.
subdir('format')
subdir('events')
subdir('collect')
if not get_option('programs')
  subdir_done()
endif

base = declare_dependency(dependencies: glib, include_directories: source_root)
subdir('model')
subdir('import')
subdir('binary')
subdir('query')
subdir('present')
subdir('features')
subdir('export')

analysis_dependencies = [
  binary,
  json_glib,
  pango,
  graphviz.as_system(),
]
analysis = declare_dependency(
  link_with: static_library('analysis', analysis_sources, dependencies: analysis_dependencies),
  dependencies: analysis_dependencies,
)

subdir('load')
subdir('apps')
