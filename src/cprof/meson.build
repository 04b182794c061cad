cprof = executable('cprof', 'main.c', dependencies: command, install: true)
