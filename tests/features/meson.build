names += [
  'features/budget',
  'features/findings',
  'features/graph',
  'features/job',
  'features/leaks',
  'features/loops/diagnoses',
  'features/loops/views',
  'features/mpi',
  'features/ranks',
  'features/spreads',
  'features/time',
]
