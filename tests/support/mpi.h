/* These start ranks, and keep them on this machine and on loopback. */
#pragma once

#define OPEN_MPI_RUN                                                                               \
    "mpirun.openmpi --allow-run-as-root --oversubscribe --host localhost:4 --bind-to none"         \
    " --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
#define MPICH_RUN "env UCX_TLS=self,sm mpirun.mpich -launcher fork -hosts localhost -iface lo"

#define MPIRUN OPEN_MPI_RUN " -np 4"
