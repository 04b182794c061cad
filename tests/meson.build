subdir('programs')

is_sanitized = get_option('b_sanitize') != 'none'

left_out = []
foreach feature, is_built : features
  left_out += is_built ? [] : feature
endforeach

test_environment = environment({
  'DEBUGINFOD_URLS': '',
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'VPROF_BUILD': meson.project_build_root(),
  'VPROF_LEFT_OUT': ' '.join(left_out),
  'VPROF_PREFIX': get_option('prefix'),
  'VPROF_SOURCE': meson.project_source_root(),
})
foreach folder : ['src/apps/vmon', 'src/apps/cprof', 'src/apps/merge', 'tests', 'src/apps/vprof', 'tests/programs', 'tests/programs/mpi', 'data']
  test_environment.prepend('PATH', meson.project_build_root() / folder)
endforeach

support = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/harness.c',
    'support/json_report.c',
    'support/machine.c',
    'support/made_up.c',
    dependencies: load,
  ),
  dependencies: load,
  include_directories: include_directories('.'),
)

large_run = executable('large-run', 'bench/large_run.c', dependencies: load)

every_test = {
  'depends': [vmon, cprof, cprof_merge, large_run, demo] + catalogues + collector_libraries + programs + (has_gui ? [vprof] : []),
  'env': test_environment,
  'protocol': 'tap',
  'timeout': 300,
}

# Each folder adds the names of its test programs.
names = is_sanitized ? [] : ['port/features', 'port/installed']
subdir('features')
subdir('collect')
subdir('apps/cprof')
subdir('import')
subdir('load')
subdir('model')
subdir('project')
subdir('query')
subdir('present')
subdir('binary')
subdir('apps/vmon')

test_programs = {}
foreach name : names
  test_programs += {name: executable(name.replace('/', '-'), name + '.c', dependencies: support)}
  test(name, test_programs[name], kwargs: every_test)
endforeach

if not is_sanitized
  subdir('port')
endif

subdir('fuzz')
properties = executable('import-properties', 'import/properties.c', dependencies: [fuzz_support, support])
test('import/properties', properties, kwargs: every_test)

if has_gui
  driver = static_library('test-driver', 'apps/vprof/driver.c', dependencies: [gui, support])
  foreach name : ['apps/vprof/desktop', 'apps/vprof/first_screen', 'apps/vprof/navigation', 'apps/vprof/record', 'apps/vprof/source', 'apps/vprof/timeline', 'apps/vprof/views', 'apps/vprof/window']
    program = executable(
      name.replace('/', '-'),
      name + '.c',
      link_with: driver,
      dependencies: [gui, support],
    )
    test(name, find_program('apps/vprof/headless'), args: program, kwargs: every_test)
  endforeach
endif

executable(
  'loads',
  'bench/loads.c',
  include_directories: include_directories('.'),
  kwargs: as_users_do,
)

subdir('features/messages')

if has_gui
  executable('bench-latency', 'bench/latency.c', link_with: driver, dependencies: [gui, support])
  executable('bench-window', 'bench/window.c', link_with: driver, dependencies: [gui, trace_support])
endif

if not is_sanitized
  test('project/lists', find_program('project/lists.py'), kwargs: every_test + {'protocol': 'exitcode'})
endif

if mpis.has_key('openmpi') and zydis.found() and not is_sanitized
  test('project/tutorials', find_program('project/tutorials.py'), kwargs: every_test)
endif
