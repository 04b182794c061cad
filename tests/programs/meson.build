# Built as users build theirs: optimised, without frame pointers, and never sanitized.
as_users_do = {
  'c_args': ['-fomit-frame-pointer'],
  'dependencies': [dependency('dl'), dependency('threads')],
  'link_args': ['-Wl,-z,now'],
  'override_options': ['b_sanitize=none', 'optimization=2', 'debug=true', 'b_pie=true'],
}

programs = []
foreach name : ['awkward', 'confined', 'deny_perf', 'growth', 'holder', 'lives', 'lossy', 'own_signals', 'regressing', 'rhythms', 'shapes', 'shares', 'tableless', 'traffic', 'waits']
  programs += executable(name, name + '.c', build_rpath: '$ORIGIN', kwargs: as_users_do)
endforeach

foreach name : ['awkward', 'confined', 'lives', 'lossy', 'unruly']
  programs += executable(
    name + '-traced',
    name + '.c',
    build_rpath: '$ORIGIN',
    kwargs: as_users_do + {'c_args': ['-finstrument-functions']},
  )
endforeach

foreach name : ['one', 'two']
  programs += shared_module(
    'plugin-' + name,
    'plugin.c',
    kwargs: as_users_do + {'c_args': '-DROUTINE=plugin_' + name},
  )
endforeach

programs += executable('generator', 'generator.c', export_dynamic: true, kwargs: as_users_do)
with_openmp = as_users_do + {'dependencies': [dependency('openmp'), dependency('threads')]}
programs += executable('amdahl', 'amdahl.c', kwargs: with_openmp)
programs += executable('turns', 'turns.c', kwargs: with_openmp)

programs += shared_module('mock-counters', 'mock_counters.c', kwargs: as_users_do)

made_up_collector = shared_library(
  'made-up-collector',
  'made_up_collector.c',
  link_whole: in_shared_libvmon,
  kwargs: preloadable + {'install': false},
)
programs += executable('borrower', 'borrower.c', link_with: made_up_collector, kwargs: as_users_do)

subdir('mpi')
