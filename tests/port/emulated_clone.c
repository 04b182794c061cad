/* qemu makes only threads that share their descriptors and folder, which the collector's own does
 * not. Linked with --wrap=clone, this lets it run there, in a program that uses no descriptor. */

#include <sched.h>
#include <sys/types.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
int __real_clone(int (*run)(void *), void *stack, int flags, void *argument, ...);
int __wrap_clone(int (*run)(void *), void *stack, int flags, void *argument, pid_t *parent_id,
                 void *storage, pid_t *child_id);

int __wrap_clone(int (*run)(void *), void *stack, int flags, void *argument, pid_t *parent_id,
                 void *storage, pid_t *child_id)
{
    return __real_clone(run, stack, flags | CLONE_FS | CLONE_FILES | CLONE_SYSVSEM, argument,
                        parent_id, storage, child_id);
}
/* NOLINTEND(bugprone-reserved-identifier) */
