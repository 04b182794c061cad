project(
  'vprof',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.64',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

application_id = 'org.vprof.VProf'
cc = meson.get_compiler('c')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have fixed signatures, and tables leave their trailing fields zero.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

if not get_option('programs')
  subdir('src')
  if get_option('tests')
    subdir('tests/port')
  endif
  subdir_done()
endif

glib = declare_dependency(
  dependencies: [dependency('gio-2.0', version: '>= 2.68'), cc.find_library('m')],
  compile_args: [
    '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68',
    '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68',
  ],
)

gtk = dependency('gtk4', version: '>= 4.8', required: get_option('gui'))
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'))
source_view = dependency('gtksourceview-5', required: get_option('gui'))
has_gui = gtk.found() and adwaita.found() and source_view.found()

if has_gui
  toolkit = declare_dependency(
    dependencies: [gtk, adwaita, source_view],
    compile_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
    include_directories: include_directories('ui'),
  )
  subdir('ui')
  subdir('help')
endif

subdir('src')
subdir('data')
subdir('help/man')
subdir('po')

features = {
  'graphviz': graphviz.found(),
  'gui': has_gui,
  'mpi': mpis.keys().length() > 0,
  'otf2': otf2.found(),
  'papi': papi.found(),
}
decoders = {'capstone': capstone.found(), 'zstd': zstd.found(), 'zydis': zydis.found()}
summary(features + decoders, section: 'Features', bool_yn: true)

if get_option('tests')
  subdir('tests')
endif
