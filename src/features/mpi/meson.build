analysis_sources += files('mpi_stacks.c')
