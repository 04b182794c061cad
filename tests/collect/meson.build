names += [
  'collect/blocked',
  'collect/file_io',
  'collect/generated',
  'collect/short_processes',
]

subdir('python')

# The collector is the same in a sanitized build, so once is enough.
if not is_sanitized
  names += [
    'collect/confinement',
    'collect/coverage',
    'collect/events',
    'collect/flow',
    'collect/harmless',
    'collect/heap',
    'collect/linking',
    'collect/lives',
    'collect/losses',
    'collect/procmon',
    'collect/sampling',
    'collect/signals',
    'collect/tableless',
    'collect/transparency',
    'collect/values',
  ]
  subdir('openmp')

  rhythm_test = executable(
    'collect-rhythm',
    'rhythm.c',
    link_with: sample_collector,
    dependencies: base,
  )
  test('collect/rhythm', rhythm_test, kwargs: every_test)

  unwinder_test = executable(
    'collect-unwinder',
    'unwinder.c',
    link_with: collector_runtime,
    link_args: '-Wl,-z,lazy',
    dependencies: [base, dependency('libunwind')],
  )
  test('collect/unwinder', unwinder_test, kwargs: every_test)
endif
