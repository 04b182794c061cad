names += [
  'model/sources',
]
