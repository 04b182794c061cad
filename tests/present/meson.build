names += [
  'present/compare',
  'present/export',
  'present/odd_characters',
  'present/pages',
  'present/report',
  'present/source',
  'present/unrecorded',
  'present/web_page',
]
