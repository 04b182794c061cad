names += [
  'present/compare',
  'present/export',
  'present/odd_characters',
  'present/pages',
  'present/source',
  'present/unrecorded',
]
