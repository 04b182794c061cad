names += [
  'cprof/access',
  'cprof/classic',
  'cprof/command',
  'cprof/exports',
]
