names += [
  'features/findings',
  'features/graph',
  'features/job',
  'features/leaks',
  'features/mpi',
  'features/ranks',
  'features/spreads',
  'features/time',
]
