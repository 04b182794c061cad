names += [
  'collect/openmp/regions',
]
