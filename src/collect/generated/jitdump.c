#include "collect/generated/jitdump.h"

#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/system/kernel.h"

enum {
    JITDUMP_MAGIC = 0x4a695444,
    RECORD_LOAD = 0,
    RECORD_MOVE = 1,
};

typedef struct {
    uint32_t magic;
    uint32_t version;
    uint32_t size;
} Header;

typedef struct {
    uint32_t type;
    uint32_t size;
    uint64_t time;
} RecordHeader;

/* The fields of the two kinds that we read. A load's name is followed by its code. */
typedef struct {
    RecordHeader header;
    uint32_t pid;
    uint32_t tid;
    uint64_t mapping;
    union {
        struct {
            uint64_t start;
            uint64_t size;
            uint64_t index;
            char name[GENERATED_NAME_SIZE];
        } load;
        struct {
            uint64_t old_start;
            uint64_t start;
            uint64_t size;
        } move;
    };
} Record;

static void add_record(Record *record)
{
    if (record->header.type == RECORD_LOAD && record->header.size > offsetof(Record, load.name)) {
        size_t room = record->header.size - offsetof(Record, load.name);
        record->load.name[room < GENERATED_NAME_SIZE ? room : GENERATED_NAME_SIZE - 1] = '\0';
        generated_routines_add(
            &(GeneratedRoutine){record->load.start, record->load.size, record->load.name});
    } else if (record->header.type == RECORD_MOVE &&
               record->header.size >= offsetof(Record, move) + sizeof record->move) {
        const GeneratedRoutine *old = generated_routines_find(record->move.old_start);
        if (old != NULL)
            generated_routines_add(
                &(GeneratedRoutine){record->move.start, record->move.size, old->name});
    }
}

off_t jitdump_read(int descriptor, off_t offset, off_t size)
{
    if (offset == 0) {
        Header header = {0};
        kernel_read_at(descriptor, &header, sizeof header, 0);
        if (header.magic != JITDUMP_MAGIC || header.size < sizeof header || header.size > size)
            return 0;
        offset = header.size;
    }

    for (;;) {
        Record record = {0};
        kernel_read_at(descriptor, &record, sizeof record, offset);
        if (record.header.size < sizeof record.header || record.header.size > size - offset)
            return offset;
        add_record(&record);
        offset += record.header.size;
    }
}
