#include "collect/heap/new_wrappers.h"

#include "collect/heap/next_allocator.h"
#include "collect/heap/sampling.h"
#include "collect/heap/tracking.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/system/kernel.h"

#include <gnu/libc-version.h>
#include <link.h>
#include <string.h>

#define NEW_OPERATORS(X)                                                                           \
    X(_Znwm)                                                                                       \
    X(_Znam)                                                                                       \
    X(_ZnwmRKSt9nothrow_t)                                                                         \
    X(_ZnamRKSt9nothrow_t)                                                                         \
    X(_ZnwmSt11align_val_t)                                                                        \
    X(_ZnamSt11align_val_t)                                                                        \
    X(_ZnwmSt11align_val_tRKSt9nothrow_t)                                                          \
    X(_ZnamSt11align_val_tRKSt9nothrow_t)

#define DELETE_OPERATORS(X)                                                                        \
    X(_ZdlPv)                                                                                      \
    X(_ZdaPv)                                                                                      \
    X(_ZdlPvm)                                                                                     \
    X(_ZdaPvm)                                                                                     \
    X(_ZdlPvRKSt9nothrow_t)                                                                        \
    X(_ZdaPvRKSt9nothrow_t)                                                                        \
    X(_ZdlPvSt11align_val_t)                                                                       \
    X(_ZdaPvSt11align_val_t)                                                                       \
    X(_ZdlPvmSt11align_val_t)                                                                      \
    X(_ZdaPvmSt11align_val_t)                                                                      \
    X(_ZdlPvSt11align_val_tRKSt9nothrow_t)                                                         \
    X(_ZdaPvSt11align_val_tRKSt9nothrow_t)

/* Each operator has up to two more arguments, all in registers, which are passed on unread. */
typedef void *NewFunction(size_t size, size_t second, size_t third);
typedef void DeleteFunction(void *block, size_t second, size_t third);

typedef struct {
    const char *name;
    void *wrapper;
    _Atomic(void *) next;
    bool is_followed; /* It bypasses malloc and free. */
} Operator;

/* The next three stand in where the process has no operators but ours: a program that was linked
 * with libvmon may have dropped its C++ library as not needed. */
static void *aligned_stand_in(size_t size, size_t alignment, size_t unused)
{
    void *block = memalign(alignment, size);
    if (block == NULL)
        abort();
    return block;
}

static void *plain_stand_in(size_t size, size_t second, size_t third)
{
    return aligned_stand_in(size, _Alignof(max_align_t), 0);
}

static void *stand_in_for(const char *name)
{
    if (strncmp(name, "_Zd", strlen("_Zd")) == 0)
        return (void *)free;
    return strstr(name, "align_val_t") != NULL ? (void *)aligned_stand_in : (void *)plain_stand_in;
}

static __attribute__((noinline)) void *find_next(Operator *operation)
{
    void *next = dlsym(RTLD_NEXT, operation->name);
    if (next == NULL) {
        dlerror();
        next = stand_in_for(operation->name);
    }
    operation->next = next;
    return next;
}

static __attribute__((noinline)) void *sample_new(size_t size, size_t second, size_t third,
                                                  Operator *operation)
{
    NewFunction *next = operation->next != NULL ? operation->next : find_next(operation);
    if (!operation->is_followed || !tracking_is_wanted())
        return next(size, second, third);
    return tracking_add_block(next(size, second, third), size);
}

static __attribute__((noinline)) void remove_and_delete(void *block, size_t second, size_t third,
                                                        Operator *operation)
{
    DeleteFunction *next = operation->next != NULL ? operation->next : find_next(operation);
    if (operation->is_followed)
        tracking_remove_block(block);
    next(block, second, third);
}

#define WRAP_NEW(name)                                                                             \
    EXPORTED NewFunction name;                                                                     \
    static Operator operator##name = {#name, (void *)name};                                        \
    void *name(size_t size, size_t second, size_t third)                                           \
    {                                                                                              \
        NewFunction *next = operator##name.next;                                                   \
        if (next != NULL && (!operator##name.is_followed || sampling_skips(size)))                 \
            return next(size, second, third);                                                      \
        return sample_new(size, second, third, &operator##name);                                   \
    }

#define WRAP_DELETE(name)                                                                          \
    EXPORTED DeleteFunction name;                                                                  \
    static Operator operator##name = {#name, (void *)name};                                        \
    void name(void *block, size_t second, size_t third)                                            \
    {                                                                                              \
        DeleteFunction *next = operator##name.next;                                                \
        if (next != NULL && (!operator##name.is_followed || !live_blocks_may_hold(block)))         \
            next(block, second, third);                                                            \
        else                                                                                       \
            remove_and_delete(block, second, third, &operator##name);                              \
    }

NEW_OPERATORS(WRAP_NEW)
DELETE_OPERATORS(WRAP_DELETE)

#define LIST(name) &operator##name,
static Operator *const operators[] = {NEW_OPERATORS(LIST) DELETE_OPERATORS(LIST) NULL};

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the start of this library. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

/* Some linkers put the symbols on the same pages as code. */
static int protection_at(uintptr_t address)
{
    uintptr_t base = (uintptr_t)&__ehdr_start;
    const ElfW(Phdr) *segment = (const ElfW(Phdr) *)(base + __ehdr_start.e_phoff);

    while (segment->p_type != PT_LOAD || address - base - segment->p_vaddr >= segment->p_memsz)
        segment++;
    return PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0) |
           (segment->p_flags & PF_W ? PROT_WRITE : 0);
}

/* The loader passes over a symbol whose value is 0. What is bound from now on so gets the operators
 * that it would have had without us: those of a plugin's own C++ library, for one. */
static void withdraw(void)
{
    ElfW(Sym) * symbols[sizeof operators / sizeof *operators] = {0};
    uintptr_t lowest = UINTPTR_MAX;
    uintptr_t highest = 0;
    Dl_info object;

    for (size_t i = 0; operators[i] != NULL; i++) {
        if (!dladdr1(operators[i]->wrapper, &object, (void **)&symbols[i], RTLD_DL_SYMENT) ||
            symbols[i] == NULL)
            return;
        lowest = (uintptr_t)symbols[i] < lowest ? (uintptr_t)symbols[i] : lowest;
        highest = (uintptr_t)symbols[i] > highest ? (uintptr_t)symbols[i] : highest;
    }

    long start = (long)(lowest & -(uintptr_t)getpagesize());
    long size = (long)(highest + sizeof **symbols) - start;
    int protection = protection_at(lowest);
    if (KERNEL_CALL(SYS_mprotect, start, size, protection | PROT_WRITE) != 0)
        return;
    for (size_t i = 0; symbols[i] != NULL; i++)
        symbols[i]->st_value = 0;
    KERNEL_CALL(SYS_mprotect, start, size, protection);
}

static bool has_allocator_own_operators(void)
{
    /* glibc's has none, and a search that fails is slow. */
    if (next_allocator_holds((const void *)gnu_get_libc_version))
        return false;

    void *next_new = find_next(&operator_Znwm);
    return next_allocator_holds(next_new) && !sampling_sees(next_new, find_next(&operator_ZdlPv));
}

void new_wrappers_prepare(void)
{
    if (!tracking_is_on() || !has_allocator_own_operators()) {
        withdraw();
        return;
    }
    for (Operator *const *next = operators; *next != NULL; next++)
        (*next)->is_followed = next_allocator_holds(find_next(*next));
}
