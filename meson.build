project(
  'vprof',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.62',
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

glib = declare_dependency(
  dependencies: [dependency('gio-2.0', version: '>= 2.72'), cc.find_library('m')],
  compile_args: [
    '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
    '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  ],
)

subdir('src')
