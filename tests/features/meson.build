names += [
  'features/findings',
  'features/graph',
  'features/job',
  'features/leaks',
  'features/ranks',
  'features/spreads',
  'features/time',
]
