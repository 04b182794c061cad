vmon = executable(
  'vmon',
  'child.c',
  'job.c',
  'main.c',
  'options.c',
  'preload.c',
  'run_folder.c',
  dependencies: [capture, startup, dependency('libelf')],
  install: true,
)
