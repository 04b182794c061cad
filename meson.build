project(
  'vprof',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.63',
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

if not cc.has_header('dwarf.h', dependencies: dependency('libdw', required: false))
  error('The collectors need dwarf.h of elfutils')
endif

if not get_option('programs')
  subdir('src')
  if get_option('tests')
    subdir('tests/port')
  endif
  subdir_done()
endif

gio = dependency('gio-2.0', version: '>= 2.68', required: false)
json_glib = dependency('json-glib-1.0', required: false)
pango = dependency('pangocairo', required: false)
libelf = dependency('libelf', required: false)
libdw = dependency('libdw', version: '>= 0.176', required: false)
libiberty = cc.find_library('iberty', required: false)

# All are named at once, so that nobody has to find them out one by one.
missing = []
foreach name, is_found : {
  'GLib 2.68': gio.found(),
  'json-glib': json_glib.found(),
  'Pango': pango.found(),
  'elfutils 0.176': libelf.found() and libdw.found(),
  'libiberty 2.34': libiberty.found() and cc.has_function('rust_demangle_callback', dependencies: libiberty),
}
  missing += is_found ? [] : name
endforeach
if missing.length() > 0
  error('vmon, cprof and vprof need', ', '.join(missing))
endif

glib = declare_dependency(
  dependencies: [gio, cc.find_library('m')],
  compile_args: [
    '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68',
    '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68',
  ],
)

gtk = dependency('gtk4', version: '>= 4.8', required: get_option('gui'))
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'))
source_view = dependency('gtksourceview-5', required: get_option('gui'))
msgfmt = find_program('msgfmt', required: get_option('gui').enabled() or get_option('tests'))
has_gui = gtk.found() and adwaita.found() and source_view.found() and msgfmt.found()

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
if msgfmt.found()
  subdir('po')
endif

features = {
  'graphviz': graphviz.found(),
  'gui': has_gui,
  'mpi': mpis.keys().length() > 0,
  'otf2': otf2.found(),
  'papi': papi.found(),
}

# ./run repeats the lines that say NO.
foreach feature, row : {
  'the window': [has_gui, 'GTK 4.8, libadwaita 1.2, GtkSourceView 5 and gettext'],
  'vmon --messages': [features['mpi'], 'Open MPI or MPICH'],
  'loops and disassembly of x86': [zydis.found(), 'Zydis 4'],
  'disassembly of ARM64': [capstone.found(), 'capstone 4'],
  'the picture of the call graph': [graphviz.found(), 'Graphviz'],
  'PAPI events': [papi.found(), 'PAPI'],
  'OTF2 traces': [otf2.found(), 'libotf2 3'],
  'zstd debug information': [zstd.found(), 'libzstd'],
  'translations': [msgfmt.found(), 'gettext'],
}
  summary(feature, row[0] ? 'YES' : 'NO, needs ' + row[1], section: 'Features')
endforeach

if get_option('tests')
  subdir('tests')
endif
