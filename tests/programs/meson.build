# Built as users build theirs: optimised, without frame pointers, and never sanitized.
as_users_do = {
  'c_args': ['-fomit-frame-pointer'],
  'dependencies': [dependency('dl'), dependency('threads')],
  'link_args': ['-Wl,-z,now'],
  'override_options': ['b_sanitize=none', 'optimization=2', 'debug=true', 'b_pie=true'],
}

programs = []
foreach name : ['awkward', 'deny_perf', 'growth', 'lives', 'shapes', 'shares', 'traffic']
  programs += executable(name, name + '.c', build_rpath: '$ORIGIN', kwargs: as_users_do)
endforeach

foreach name : ['awkward', 'lives', 'unruly']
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

subdir('mpi')
