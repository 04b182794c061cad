names += [
  'cprof/classic',
  'cprof/command',
  'cprof/exports',
]
