names += [
  'formats/capture',
  'formats/checksums',
  'formats/folded',
  'formats/gmon',
  'formats/limits',
  'formats/numbers',
  'formats/perf',
  'formats/procmon',
  'formats/refusals',
  'formats/released',
  'formats/released_collectors',
]
