# These need only the collectors, so they are also built for other processors and older libcs.
# Each finds objects as it must before glibc 2.35.
without_glib = in_process + {'link_with': collector_runtime, 'dependencies': libc_parts}

plugins = []
foreach name : ['one', 'two']
  plugins += shared_module(
    'plugin-' + name,
    '../programs/plugin.c',
    c_args: '-DROUTINE=plugin_' + name,
  )
endforeach

lookups = executable(
  'lookups',
  'lookups.c',
  object_lookup_by_list,
  link_args: '-Wl,-z,max-page-size=0x200000',
  kwargs: without_glib,
)
test('port/lookups', lookups, args: plugins, protocol: 'tap', timeout: 300)

walks = executable('walks', 'walks.c', object_lookup_by_list, kwargs: without_glib)
test('port/walks', walks, protocol: 'tap', timeout: 300)

# Scripts build these. Here they are only compiled, so that they are linted.
static_library(
  'built-by-scripts',
  'emulated_clone.c',
  'user-project/solver.c',
  include_directories: include_directories('../../src/collect/api'),
)

if not get_option('programs')
  subdir_done()
endif

collector_by_list = shared_library(
  'vmon',
  libvmon_source,
  object_lookup_by_list,
  link_whole: in_shared_libvmon,
  kwargs: preloadable + {'install': false},
)

io_collector_by_list = shared_library(
  'vmon-io',
  libvmon_source,
  object_lookup_by_list,
  link_whole: in_shared_libvmon + [io_collector],
  kwargs: preloadable + {'c_args': in_process['c_args'] + ['-DWITH_FILE_IO'], 'install': false},
)

cases_with_stacks = {
  'sampling': ['threads', 'fork', 'plugins', 'signal-handler', 'stripped-xz'],
  'harmless': ['loader-stress', 'main-ends-first'],
}
foreach name, cases : cases_with_stacks
  foreach case : cases
    test(
      'port/without-find-object/' + case,
      find_program('with-collector'),
      args: [collector_by_list, test_programs['collect/' + name], '-p', '/' + name / case],
      kwargs: every_test + {'depends': every_test['depends'] + [io_collector_by_list]},
    )
  endforeach
endforeach
