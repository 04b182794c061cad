names += [
  'report/compare',
  'report/export',
  'report/odd_characters',
  'report/pages',
  'report/source',
  'report/unrecorded',
]
