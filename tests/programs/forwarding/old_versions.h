/* With -include, makes a program ask for the versions that old compilers and libcs gave it. */
#pragma once

__asm__(".symver omp_init_nest_lock, omp_init_nest_lock@OMP_1.0");
__asm__(".symver omp_set_nest_lock, omp_set_nest_lock@OMP_1.0");
__asm__(".symver omp_test_nest_lock, omp_test_nest_lock@OMP_1.0");
__asm__(".symver omp_unset_nest_lock, omp_unset_nest_lock@OMP_1.0");
__asm__(".symver omp_destroy_nest_lock, omp_destroy_nest_lock@OMP_1.0");

#ifdef __x86_64__
__asm__(".symver posix_spawn, posix_spawn@GLIBC_2.2.5");
__asm__(".symver posix_spawnp, posix_spawnp@GLIBC_2.2.5");
#endif
