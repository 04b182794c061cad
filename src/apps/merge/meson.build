# It is linked with one MPI: that of mpicc, or of $MPICC.
cprof_merge = executable(
  'cprof-merge',
  'main.c',
  'merged_output.c',
  'share.c',
  usual_mpi.found() ? 'team_mpi.c' : 'team_alone.c',
  dependencies: [command, usual_mpi.as_system()],
  # conda's linker does not find the libraries that the site's MPI stands on. The loader does.
  link_args: usual_mpi.found() ? '-Wl,--allow-shlib-undefined' : [],
  install: true,
)

# So that it is compiled, and linted, where MPI is installed too.
static_library('team-alone', 'team_alone.c', dependencies: startup)
