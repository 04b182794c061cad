message_collector = static_library(
  'message-collector',
  'backlog.c',
  'collector.c',
  'stream.c',
  kwargs: in_process,
)

mpi_entry_sources = files(
  '../../format/buffer.c',
  '../../format/rank.c',
  '../runtime/modules/imports.c',
  'entries.c',
  'loader.c',
  'weak_references.c',
)
mpi_tracer_sources = files(
  'call.c',
  'collective_notes.c',
  'collectives.c',
  'communicators.c',
  'files.c',
  'groups.c',
  'handle_map.c',
  'job.c',
  'neighbours.c',
  'requests.c',
  'windows.c',
  'wrappers.c',
)

# A tracer is built for each family of MPI that is at hand: by pkg-config, or by mpicc or $MPICC.
mpis = {}
usual_mpi = dependency('', required: false)
if get_option('mpi').allowed()
  if get_option('mpicc')
    usual_mpi = dependency('mpi', language: 'c', method: 'config-tool', required: false)
  endif
  foreach family, marks : {'openmpi': ['ompi-c', 'OPEN_MPI'], 'mpich': ['mpich', 'MPICH_VERSION']}
    if usual_mpi.found() and cc.has_header_symbol('mpi.h', marks[1], dependencies: usual_mpi)
      mpi = usual_mpi
    else
      mpi = dependency(marks[0], required: false)
    endif
    if mpi.found()
      mpis += {family: mpi}
    endif
  endforeach
endif
get_option('mpi').require(mpis.keys().length() > 0, error_message: 'no Open MPI or MPICH was found')
