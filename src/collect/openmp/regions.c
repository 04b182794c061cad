#include "collect/openmp/regions.h"

#include "collect/runtime/notices.h"
#include "collect/runtime/output/totals_output.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

enum {
    REGION_BITS = 12,
    REGION_CAPACITY = 1 << REGION_BITS,
};

static LARGE_VARIABLE Region regions[REGION_CAPACITY];
static atomic_bool is_used;

/* After a dlclose, other code may have come to lie at the address. */
static bool is_still_there(Region *region)
{
    uint32_t generation = modules_generation();
    if (region->generation != generation &&
        modules_locate_address(region->address) != region->place)
        return false;
    region->generation = generation;
    return true;
}

Region *region_at(uintptr_t address)
{
    for (size_t tried = 0; tried < REGION_CAPACITY; tried++) {
        Region *region = &regions[(hash_to_bits(address, REGION_BITS) + tried) % REGION_CAPACITY];
        uintptr_t found = region->address;

        if (found == 0 && atomic_compare_exchange_strong(&region->address, &found, address)) {
            region->generation = modules_generation();
            region->place = modules_locate_address(address);
            region->members = kernel_reserve(REGION_MOST_MEMBERS * sizeof(Member));
            is_used = true;
            return region->members != NULL ? region : NULL;
        }

        /* One that another thread is still making gets a twin, and readers merge the two. */
        if (found == address && region->members != NULL && is_still_there(region))
            return region;
    }
    notices_add(CAPTURE_NOTICE_NO_ROOM, "parallel regions", "");
    return NULL;
}

void regions_forget_totals(void)
{
    for (Region *region = regions; is_used && region < regions + REGION_CAPACITY; region++) {
        if (region->members == NULL)
            continue;
        region->entries = region->elapsed_ns = region->outermost_ns = region->imbalance_ns = 0;
        for (int64_t i = 0; i < region->member_count; i++)
            region->members[i] = (Member){0};
    }
}

static void write_member(Member *member, int64_t number, TotalsOutput *output)
{
    CaptureWriter *writer = output->writer;
    if (member->entries == 0 && member->work_ns == 0)
        return;

    capture_add_number(writer, (uint64_t)number);
    capture_add_number(writer, member->tid);
    capture_add_number(writer, TOTALS_TAKE(output, &member->entries));
    capture_add_number(writer, TOTALS_TAKE(output, &member->work_ns));
    capture_add_number(writer, TOTALS_TAKE(output, &member->work_cpu_ns));
    totals_finish_record(output, CAPTURE_RECORD_REGION_THREAD);
}

static void write_region(Region *region, TotalsOutput *output)
{
    const WriterPass *pass = output->pass;
    CaptureWriter *writer = output->writer;
    uint32_t frame = capture_file_add_stack(pass->capture, &region->place, 1);

    capture_add_number(writer, pass->time);
    capture_add_number(writer, frame);
    capture_add_number(writer, TOTALS_TAKE(output, &region->entries));
    capture_add_number(writer, TOTALS_TAKE(output, &region->elapsed_ns));
    capture_add_number(writer, TOTALS_TAKE(output, &region->outermost_ns));
    capture_add_number(writer, TOTALS_TAKE(output, &region->imbalance_ns));
    capture_add_number(writer, region->has_tasks);
    totals_finish_record(output, CAPTURE_RECORD_REGION);

    for (int64_t number = 0; number < region->member_count; number++)
        write_member(&region->members[number], number, output);
}

void regions_write(TotalsOutput *output)
{
    if (!is_used)
        return;

    for (Region *region = regions; region < regions + REGION_CAPACITY; region++) {
        if (region->members != NULL && (region->entries > 0 || region->elapsed_ns > 0))
            write_region(region, output);
    }
}
