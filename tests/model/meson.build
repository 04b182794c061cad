names += [
  'model/elapsed_series',
  'model/series',
  'model/sources',
]
