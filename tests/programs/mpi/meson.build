# Each is built once for each MPI, as exchanges-openmpi.
foreach family, mpi : mpis
  foreach name, source : {
    'calls': '../../bench/calls.c',
    'cg': '../../../data/examples/cg.c',
    'exchanges': 'exchanges.c',
    'latecomer': 'latecomer.c',
    'ranks': '../ranks.c',
    'uneven': 'uneven.c',
    'md': '../../../data/examples/md.c',
  }
    programs += executable(
      name + '-' + family,
      source,
      include_directories: include_directories('../..'),
      kwargs: as_users_do + {
        'dependencies': [mpi.as_system(), dependency('threads'), cc.find_library('m')],
      },
    )
  endforeach
endforeach

foreach family, mpi : mpis
  programs += executable(
    'amdahl-' + family,
    '../amdahl.c',
    kwargs: with_openmp + {
      'c_args': '-DWITH_MPI',
      'dependencies': with_openmp['dependencies'] + [mpi.as_system()],
    },
  )
endforeach
