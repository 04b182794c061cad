names += [
  'model/elapsed_series',
  'model/sources',
]
