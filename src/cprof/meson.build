cprof_sources = files(
  'main.c',
  'printers.c',
)

cprof = executable('cprof', cprof_sources, dependencies: command, install: true)
