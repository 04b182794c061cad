names += [
  'apps/cprof/access',
  'apps/cprof/classic',
  'apps/cprof/command',
  'apps/cprof/exports',
]
