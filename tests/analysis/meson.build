names += [
  'analysis/findings',
  'analysis/graph',
  'analysis/job',
  'analysis/leaks',
  'analysis/ranks',
  'analysis/spreads',
  'analysis/time',
]
