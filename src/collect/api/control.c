/* The functions of vmon.h, and their Fortran spellings. */

#include "collect/api/vmon.h"

#include "collect/blocks/blocks.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"

#include <string.h>

/* Ends a pause. The first call also disowns all that has been measured so far. */
static void begin_measuring(void)
{
    if (measuring_state().begin_boot_ns == 0) {
        measuring_hold_off(MEASURING_PAUSED);

        /* That writes every total, so readers can tell the unwanted ones by their time. */
        if (runtime_pause())
            runtime_resume();
        measuring_disown_the_past();
    }
    measuring_release(MEASURING_PAUSED);
}

/* A constructor of the program's can run before ours. */
static bool is_recording(void)
{
    runtime_start();
    return runtime_is_recording();
}

EXPORTED void vmon_begin(void)
{
    if (is_recording())
        begin_measuring();
}

EXPORTED void vmon_pause(void)
{
    if (is_recording())
        measuring_hold_off(MEASURING_PAUSED);
}

EXPORTED void vmon_resume(void)
{
    if (is_recording())
        measuring_release(MEASURING_PAUSED);
}

EXPORTED void vmon_done(void)
{
    vmon_pause();
    if (runtime_pause())
        runtime_resume();
}

EXPORTED void vmon_done_task(int rank)
{
    if (is_recording() && rank >= 0)
        identity_tell_rank(rank);
    vmon_done();
}

EXPORTED void vmon_block_begin(const char *name)
{
    if (name != NULL && is_recording())
        blocks_begin(name, strlen(name));
}

EXPORTED void vmon_block_end(const char *name)
{
    if (name != NULL && is_recording())
        blocks_end(name, strlen(name));
}

/* Fortran passes numbers by address, and pads a text with blanks. Its length follows as a size_t
 * or, before gfortran 8, an int: the low half is right for both. */

static size_t trimmed_length(const char *text, int length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length > 0 ? (size_t)length : 0;
}

static void fortran_done_task(const int *rank)
{
    vmon_done_task(*rank);
}

static void fortran_block_begin(const char *name, int length)
{
    if (is_recording())
        blocks_begin(name, trimmed_length(name, length));
}

static void fortran_block_end(const char *name, int length)
{
    if (is_recording())
        blocks_end(name, trimmed_length(name, length));
}

/* g77, and gfortran with -fsecond-underscore, add two underscores to a name that has one. */
#define FOR_FORTRAN(name, function)                                                                \
    EXPORTED __typeof__(function) name##_ __attribute__((alias(#function)));                       \
    EXPORTED __typeof__(function) name##__ __attribute__((alias(#function)))

FOR_FORTRAN(vmon_begin, vmon_begin);
FOR_FORTRAN(vmon_done, vmon_done);
FOR_FORTRAN(vmon_pause, vmon_pause);
FOR_FORTRAN(vmon_resume, vmon_resume);
FOR_FORTRAN(vmon_done_task, fortran_done_task);
FOR_FORTRAN(vmon_block_begin, fortran_block_begin);
FOR_FORTRAN(vmon_block_end, fortran_block_end);
