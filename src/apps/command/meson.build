# Apart from the rest, because vmon must not load cairo and libdw on every node of a job.
startup = declare_dependency(
  link_with: static_library('startup', 'brief_help.c', 'startup.c', dependencies: model),
  dependencies: model,
)

command_sources = files(
  'feature_options.c',
  'filter_options.c',
  'request.c',
  'source_options.c',
  'terminal_progress.c',
)

command_dependencies = [load, startup]

command = declare_dependency(
  link_with: static_library('command', command_sources, dependencies: command_dependencies),
  dependencies: command_dependencies,
)
