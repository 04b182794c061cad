cprof_sources = files(
  'classic_command.c',
  'main.c',
  'printers.c',
  'table_printer.c',
)

cprof = executable('cprof', cprof_sources, dependencies: command, install: true)
