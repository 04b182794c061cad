# It is linked with one MPI: that of mpicc, or of $MPICC.
merge_mpi = get_option('mpi').allowed() ? usual_mpi : dependency('', required: false)

cprof_merge = executable(
  'cprof-merge',
  'main.c',
  'merged_output.c',
  'share.c',
  merge_mpi.found() ? 'team_mpi.c' : 'team_alone.c',
  dependencies: [command, merge_mpi.as_system()],
  install: true,
)

# So that it is compiled, and linted, where MPI is installed too.
static_library('team-alone', 'team_alone.c', dependencies: startup)
