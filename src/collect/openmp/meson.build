openmp_collector = static_library(
  'openmp-collector',
  'gomp.c',
  'gomp_library.c',
  'ompt.c',
  'openmp.c',
  'regions.c',
  'seat.c',
  'task_thunks.c',
  'team.c',
  kwargs: in_process,
)
