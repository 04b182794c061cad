names += [
  'import/capture',
  'import/checksums',
  'import/folded',
  'import/gmon',
  'import/limits',
  'import/numbers',
  'import/perf',
  'import/procmon',
  'import/refusals',
  'import/released',
  'import/released_collectors',
]
