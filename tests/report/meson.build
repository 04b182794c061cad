names += [
  'report/compare',
  'report/export',
  'report/pages',
  'report/source',
]
