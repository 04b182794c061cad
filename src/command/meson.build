# Apart from the rest, because vmon must not load cairo and libdw on every node of a job.
startup = declare_dependency(
  link_with: static_library('startup', 'brief_help.c', 'startup.c', dependencies: model),
  dependencies: model,
)

command_dependencies = [load, report, startup]

command = declare_dependency(
  link_with: static_library(
    'command',
    'baseline.c',
    'filter_options.c',
    'request.c',
    'source_options.c',
    'terminal_progress.c',
    'trace_options.c',
    dependencies: command_dependencies,
  ),
  dependencies: command_dependencies,
)
