#include "collect/openmp/task_thunks.h"

#include "collect/openmp/openmp.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

enum {
    THUNK_BITS = 9,
    THUNK_COUNT = 1 << THUNK_BITS,
};

typedef struct {
    _Atomic TaskBody body;
    _Atomic CodeAddress place;
    _Atomic uint32_t generation; /* Of the modules, when `place` was found. */
} Construct;

static LARGE_VARIABLE Construct constructs[THUNK_COUNT];

static CodeAddress place_of(Construct *construct)
{
    uint32_t generation = modules_generation();
    if (construct->generation != generation) {
        construct->place = modules_locate_address((uintptr_t)construct->body);
        construct->generation = generation;
    }
    return construct->place;
}

static __attribute__((noinline)) void run_task(void *data, size_t index)
{
    Construct *construct = &constructs[index];
    Participant *participant = openmp_own_participant();
    if (participant == NULL) {
        construct->body(data);
        return;
    }

    if (!participant->team->region->has_tasks)
        participant->team->region->has_tasks = true;
    CaptureMarker wait = participant_set_wait(participant, (CaptureMarker)NOT_WAITING);
    openmp_enter_body(place_of(construct), &wait);
    construct->body(data);
    openmp_leave_body();
    participant_set_wait(participant, wait);
}

/* Each thunk is named by three octal digits. */
/* clang-format off */
#define EIGHT(X, high) \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define SIXTY_FOUR(X, high) \
    EIGHT(X, high##0) EIGHT(X, high##1) EIGHT(X, high##2) EIGHT(X, high##3) \
    EIGHT(X, high##4) EIGHT(X, high##5) EIGHT(X, high##6) EIGHT(X, high##7)
#define ALL_THUNKS(X) \
    SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03) \
    SIXTY_FOUR(X, 04) SIXTY_FOUR(X, 05) SIXTY_FOUR(X, 06) SIXTY_FOUR(X, 07)

#define DEFINE_THUNK(index) static void thunk_##index(void *data) { run_task(data, index); }
#define LIST_THUNK(index) thunk_##index,

ALL_THUNKS(DEFINE_THUNK)

static const TaskBody thunks[THUNK_COUNT] = {ALL_THUNKS(LIST_THUNK)};
/* clang-format on */

TaskBody task_thunk_for(TaskBody body)
{
    for (size_t tried = 0; tried < THUNK_COUNT; tried++) {
        size_t index = (hash_to_bits((uintptr_t)body, THUNK_BITS) + tried) % THUNK_COUNT;
        TaskBody found = constructs[index].body;
        if (found == NULL && atomic_compare_exchange_strong(&constructs[index].body, &found, body))
            return thunks[index];
        if (found == body)
            return thunks[index];
    }
    notices_add(CAPTURE_NOTICE_NO_ROOM, "task constructs", "");
    return body;
}
