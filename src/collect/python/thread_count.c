/* Since 3.12, os.fork() counts the threads in /proc/self/stat, and warns of deadlocks if there are
 * several. The writer thread holds none of the program's locks, so that count leaves it out. */

#include "collect/runtime/modules/exported_symbols.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "format/proc_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    STAT_SIZE = 2048,
};

static bool is_in_python(const void *address)
{
    LoadedObject object;
    return loaded_object_at((uintptr_t)address, &object) &&
           exported_symbol(&object, "PyEval_EvalCode").address != 0;
}

/* Takes over the stream. Not inlined, since other callers of fopen may have little stack. */
__attribute__((noinline)) static FILE *without_writer_thread(FILE *stat)
{
    FILE *copy = stat != NULL ? fmemopen(NULL, STAT_SIZE + 1, "w+") : NULL;
    if (copy == NULL)
        return stat;

    char text[STAT_SIZE];
    text[fread(text, 1, sizeof text - 1, stat)] = '\0';
    fclose(stat);

    const char *field = proc_stat_field(text, PROC_STAT_THREADS);
    uint64_t count = proc_stat_number(text, PROC_STAT_THREADS);
    if (count > 1)
        fprintf(copy, "%.*s%" PRIu64 "%s", (int)(field - text), text, count - 1,
                field + strcspn(field, " "));
    else
        fputs(text, copy);
    rewind(copy);
    return copy;
}

EXPORTED FILE *fopen64(const char *path, const char *mode)
{
    if (path != NULL && strcmp(path, "/proc/self/stat") == 0 && runtime_is_recording() &&
        is_in_python(__builtin_return_address(0)))
        return without_writer_thread(next_functions()->fopen64(path, mode));
    return next_functions()->fopen64(path, mode);
}
