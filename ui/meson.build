resources = import('gnome').compile_resources(
  'resources',
  'vprof.gresource.xml',
  source_dir: ['.', '../data'],
  c_name: 'vprof',
  extra_args: '--manual-register',
)
