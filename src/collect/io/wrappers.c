/* Wraps the POSIX calls that move a file's bytes or end a descriptor. C++ streams and Fortran units
 * come through these too. */

/* With it, the headers would turn pread into pread64, and both must be defined here. */
#undef _FILE_OFFSET_BITS

#include "collect/io/descriptors.h"
#include "collect/runtime/next_functions.h"

#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

ssize_t __read_chk(int file, void *bytes, size_t size, size_t room);
ssize_t __pread_chk(int file, void *bytes, size_t size, off_t at, size_t room);
ssize_t __pread64_chk(int file, void *bytes, size_t size, off64_t at, size_t room);

/* X(direction, name, parameters, arguments) */
#define TRANSFERS(X)                                                                               \
    X(READING, read, (int file, void *bytes, size_t size), (file, bytes, size))                    \
    X(WRITING, write, (int file, const void *bytes, size_t size), (file, bytes, size))             \
    X(READING, readv, (int file, const struct iovec *parts, int count), (file, parts, count))      \
    X(WRITING, writev, (int file, const struct iovec *parts, int count), (file, parts, count))     \
    X(READING, __read_chk, (int file, void *bytes, size_t size, size_t room),                      \
      (file, bytes, size, room))                                                                   \
    X(READING, __pread_chk, (int file, void *bytes, size_t size, off_t at, size_t room),           \
      (file, bytes, size, at, room))                                                               \
    X(READING, __pread64_chk, (int file, void *bytes, size_t size, off_t at, size_t room),         \
      (file, bytes, size, at, room))                                                               \
    POSITIONED_TRANSFERS(X, pread, pwrite, preadv, pwritev, preadv2, pwritev2)                     \
    POSITIONED_TRANSFERS(X, pread64, pwrite64, preadv64, pwritev64, preadv64v2, pwritev64v2)

#define POSITIONED_TRANSFERS(X, read, write, readv, writev, readv2, writev2)                       \
    X(READING, read, (int file, void *bytes, size_t size, off_t at), (file, bytes, size, at))      \
    X(WRITING, write, (int file, const void *bytes, size_t size, off_t at),                        \
      (file, bytes, size, at))                                                                     \
    X(READING, readv, (int file, const struct iovec *parts, int count, off_t at),                  \
      (file, parts, count, at))                                                                    \
    X(WRITING, writev, (int file, const struct iovec *parts, int count, off_t at),                 \
      (file, parts, count, at))                                                                    \
    X(READING, readv2, (int file, const struct iovec *parts, int count, off_t at, int flags),      \
      (file, parts, count, at, flags))                                                             \
    X(WRITING, writev2, (int file, const struct iovec *parts, int count, off_t at, int flags),     \
      (file, parts, count, at, flags))

#if __GLIBC_PREREQ(2, 34)
#define RANGE_CLOSERS(X) X(close_range) X(closefrom)
#else
#define RANGE_CLOSERS(X)
#endif

#define OTHERS(X)                                                                                  \
    X(close)                                                                                       \
    RANGE_CLOSERS(X)                                                                               \
    X(copy_file_range)                                                                             \
    X(dup2)                                                                                        \
    X(dup3)                                                                                        \
    X(fdatasync)                                                                                   \
    X(freopen)                                                                                     \
    X(fsync)                                                                                       \
    X(ftruncate)                                                                                   \
    X(pclose)                                                                                      \
    X(sendfile)

#define DECLARE(name) static __typeof__(name) *next_##name;
#define DECLARE_TRANSFER(direction, name, parameters, arguments) DECLARE(name)
TRANSFERS(DECLARE_TRANSFER)
OTHERS(DECLARE)

/* Ahead of need, since dlsym is not signal-safe. */
__attribute__((constructor)) static void find_next_functions(void)
{
#define FIND(name) next_##name = dlsym(RTLD_NEXT, #name);
#define FIND_TRANSFER(direction, name, parameters, arguments) FIND(name)
    TRANSFERS(FIND_TRANSFER)
    OTHERS(FIND)
}

/* Another library's constructor may call before ours has run. */
#define NEXT(name) (next_##name == NULL ? find_next_functions() : (void)0, next_##name)

#define DEFINE_TRANSFER(direction, name, parameters, arguments)                                    \
    EXPORTED ssize_t name parameters                                                               \
    {                                                                                              \
        uint64_t start = descriptors_clock();                                                      \
        return descriptors_charge(file, CAPTURE_##direction, start, NEXT(name) arguments);         \
    }
TRANSFERS(DEFINE_TRANSFER)

/* The time is the writer's, so that it counts once. */
static ssize_t charge_copy(int source, int target, uint64_t start, ssize_t result)
{
    descriptors_charge(target, CAPTURE_WRITING, start, result);
    return descriptors_charge(source, CAPTURE_READING, descriptors_clock(), result);
}

EXPORTED ssize_t sendfile(int target, int source, off_t *at, size_t size)
{
    uint64_t start = descriptors_clock();
    return charge_copy(source, target, start, NEXT(sendfile)(target, source, at, size));
}

EXPORTED ssize_t sendfile64(int target, int source, off64_t *at, size_t size)
{
    return sendfile(target, source, at, size);
}

EXPORTED ssize_t copy_file_range(int source, off64_t *source_at, int target, off64_t *target_at,
                                 size_t size, unsigned flags)
{
    uint64_t start = descriptors_clock();
    return charge_copy(source, target, start,
                       NEXT(copy_file_range)(source, source_at, target, target_at, size, flags));
}

EXPORTED int fsync(int file)
{
    uint64_t start = descriptors_clock();
    return (int)descriptors_charge(file, CAPTURE_WRITING, start, NEXT(fsync)(file));
}

EXPORTED int fdatasync(int file)
{
    uint64_t start = descriptors_clock();
    return (int)descriptors_charge(file, CAPTURE_WRITING, start, NEXT(fdatasync)(file));
}

EXPORTED int ftruncate(int file, off_t size)
{
    descriptors_measure(file);
    return NEXT(ftruncate)(file, size);
}

EXPORTED int ftruncate64(int file, off64_t size)
{
    return ftruncate(file, size);
}

EXPORTED int close(int file)
{
    descriptors_forget(file, file);
    return NEXT(close)(file);
}

#if __GLIBC_PREREQ(2, 34)
EXPORTED int close_range(unsigned first, unsigned last, int flags)
{
    descriptors_forget(first, last);
    return NEXT(close_range)(first, last, flags);
}

EXPORTED void closefrom(int first)
{
    descriptors_forget(first, UINT32_MAX);
    NEXT(closefrom)(first);
}
#endif

EXPORTED int dup2(int file, int replaced)
{
    descriptors_forget(replaced, replaced);
    return NEXT(dup2)(file, replaced);
}

EXPORTED int dup3(int file, int replaced, int flags)
{
    descriptors_forget(replaced, replaced);
    return NEXT(dup3)(file, replaced, flags);
}

/* It puts the new file under the same descriptor. The flush that it would begin with must come
 * first. */
EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    fflush(stream);
    descriptors_forget(stream->_fileno, stream->_fileno);
    return NEXT(freopen)(path, mode, stream);
}

EXPORTED FILE *freopen64(const char *path, const char *mode, FILE *stream)
{
    return freopen(path, mode, stream);
}

EXPORTED int pclose(FILE *stream)
{
    descriptors_forget(stream->_fileno, stream->_fileno);
    return NEXT(pclose)(stream);
}
