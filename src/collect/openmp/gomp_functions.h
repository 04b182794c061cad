/* The functions of OpenMP's runtimes that are wrapped. */
#pragma once

/* clang-format off */
#define GOMP_FORKS(X) \
    X(GOMP_parallel) \
    X(GOMP_parallel_loop_dynamic) \
    X(GOMP_parallel_loop_guided) \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime) \
    X(GOMP_parallel_loop_nonmonotonic_dynamic) \
    X(GOMP_parallel_loop_nonmonotonic_guided) \
    X(GOMP_parallel_loop_nonmonotonic_runtime) \
    X(GOMP_parallel_loop_runtime) \
    X(GOMP_parallel_loop_static) \
    X(GOMP_parallel_reductions) \
    X(GOMP_parallel_sections)

/* Of gcc before 4.9: the program calls the body itself, and then GOMP_parallel_end. */
#define GOMP_SPLIT_FORKS(X) \
    X(GOMP_parallel_loop_dynamic_start) \
    X(GOMP_parallel_loop_guided_start) \
    X(GOMP_parallel_loop_runtime_start) \
    X(GOMP_parallel_loop_static_start) \
    X(GOMP_parallel_sections_start) \
    X(GOMP_parallel_start)

#define GOMP_TASKS(X) \
    X(GOMP_task) \
    X(GOMP_taskloop) \
    X(GOMP_taskloop_ull)

#define GOMP_BARRIERS(X) \
    X(GOMP_barrier) \
    X(GOMP_barrier_cancel) \
    X(GOMP_loop_end) \
    X(GOMP_loop_end_cancel) \
    X(GOMP_sections_end) \
    X(GOMP_sections_end_cancel)

/* Waits for other threads' work that not the whole team takes part in. */
#define GOMP_PARTIAL_WAITS(X) \
    X(GOMP_single_copy_end) \
    X(GOMP_single_copy_start) \
    X(GOMP_taskgroup_end) \
    X(GOMP_taskwait) \
    X(GOMP_taskwait_depend)

#define GOMP_LOCKS(X) \
    X(GOMP_atomic_start) \
    X(GOMP_critical_name_start) \
    X(GOMP_critical_start) \
    X(GOMP_ordered_start)

/* libgomp has two versions of these, for two layouts of a lock. LLVM's runtime has a third. */
#define OMP_LOCK_SETTERS(X) \
    X(omp_set_lock) \
    X(omp_set_lock_) \
    X(omp_set_nest_lock) \
    X(omp_set_nest_lock_)

/* Only passed on. A caller that was linked without a runtime asks for no version, and would get
 * the oldest of these along with the newest setter. */
#define OMP_NEST_LOCK_OTHERS(X) \
    X(omp_destroy_nest_lock) \
    X(omp_destroy_nest_lock_) \
    X(omp_init_nest_lock) \
    X(omp_init_nest_lock_) \
    X(omp_test_nest_lock) \
    X(omp_test_nest_lock_) \
    X(omp_unset_nest_lock) \
    X(omp_unset_nest_lock_)

/* These wait for another iteration, whose indexes are their arguments. */
#define GOMP_DEPENDENCES(X) \
    X(GOMP_doacross_ull_wait) \
    X(GOMP_doacross_wait)

#define GOMP_FUNCTIONS(X) \
    GOMP_DEPENDENCES(X) \
    GOMP_FORKS(X) \
    GOMP_SPLIT_FORKS(X) \
    GOMP_TASKS(X) \
    GOMP_BARRIERS(X) \
    GOMP_PARTIAL_WAITS(X) \
    GOMP_LOCKS(X) \
    X(GOMP_parallel_end)

#define GOMP_LOCK_VERSION "OMP_3.0"
#define GOMP_VERSIONED_FUNCTIONS(X) \
    OMP_LOCK_SETTERS(X) \
    OMP_NEST_LOCK_OTHERS(X)

#define LLVM_VERSION "VERSION"
#define LLVM_FUNCTIONS(X) \
    OMP_LOCK_SETTERS(X) \
    X(__kmpc_fork_call)

typedef enum {
#define NUMBER(name) NUMBER_OF_##name,
#define LLVM_NUMBER(name) LLVM_NUMBER_OF_##name,
    GOMP_FUNCTIONS(NUMBER)
    GOMP_VERSIONED_FUNCTIONS(NUMBER)
    LLVM_FUNCTIONS(LLVM_NUMBER)
#undef LLVM_NUMBER
#undef NUMBER
    GOMP_FUNCTION_COUNT,
} GompFunction;
/* clang-format on */
