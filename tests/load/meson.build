names += [
  'load/large',
  'load/limits',
  'load/mixed',
]
