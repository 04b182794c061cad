#include "collect/runtime/notices.h"

#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <stdatomic.h>
#include <string.h>

enum {
    NOTICE_COUNT = 32,
    TEXT_SIZE = 320,
};

typedef struct {
    _Atomic uint64_t key; /* 0 while the place is free. */
    atomic_bool is_waiting;
    CaptureNotice kind;
    char subject[TEXT_SIZE];
    char reason[TEXT_SIZE];
} Notice;

static LARGE_VARIABLE Notice notices[NOTICE_COUNT];
static atomic_bool has_news;

void notices_add(CaptureNotice kind, const char *subject, const char *reason)
{
    uint64_t key = hash_text(kind, subject) | 1;

    for (Notice *notice = notices; notice < notices + NOTICE_COUNT; notice++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&notice->key, &found, key)) {
            notice->kind = kind;
            memcpy(notice->subject, subject, strnlen(subject, TEXT_SIZE - 1));
            memcpy(notice->reason, reason, strnlen(reason, TEXT_SIZE - 1));
            atomic_store(&notice->is_waiting, true);
            has_news = true;
            return;
        }
        if (found == key)
            return;
    }
}

void notices_write(CaptureWriter *writer)
{
    if (!atomic_exchange(&has_news, false))
        return;

    for (Notice *notice = notices; notice < notices + NOTICE_COUNT && notice->key != 0; notice++) {
        if (!atomic_exchange(&notice->is_waiting, false))
            continue;
        capture_add_number(writer, notice->kind);
        capture_add_text(writer, notice->subject);
        capture_add_text(writer, notice->reason);
        capture_finish_record(writer, CAPTURE_RECORD_NOTICE);
    }
}
