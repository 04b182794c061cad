# It is linked with one MPI: that of mpicc, or of $MPICC.
cprof_merge = executable(
  'cprof-merge',
  'main.c',
  'merged_output.c',
  'share.c',
  usual_mpi.found() ? 'team_mpi.c' : 'team_alone.c',
  dependencies: [command, usual_mpi.as_system()],
  install: true,
)

# So that it is compiled, and linted, where MPI is installed too.
static_library('team-alone', 'team_alone.c', dependencies: startup)
