/* Starts four ranks, and keeps them on this machine and on loopback. */
#pragma once

#define MPIRUN                                                                                     \
    "mpirun --allow-run-as-root -np 4 --oversubscribe --host localhost:4 --bind-to none"           \
    " --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
