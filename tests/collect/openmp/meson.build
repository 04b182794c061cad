names += [
  'collect/openmp/forwarding',
  'collect/openmp/regions',
  'collect/openmp/tasks',
]
