#include "import/vprof/heap_sums.h"

#include "format/heap.h"
#include "import/vprof/capture_state.h"
#include "import/vprof/fields_writer.h"
#include "model/order.h"

#include <math.h>

enum {
    FEWEST_STRETCHES = 24, /* Enough to tell a leak. */

    /* The fields of a change: three that say whose it is, and then its amounts. */
    KEY_COUNT = 3,
    SIGNED_COUNT = 3,
    AMOUNT_COUNT = 5,
    LIVE_BYTES = 1,
};

typedef struct {
    guint64 keys[KEY_COUNT];
    guint64 amounts[AMOUNT_COUNT]; /* Negative ones wrap around. */
} Change;

typedef struct {
    guint64 time;
    guint64 level;
    guint end; /* Of its changes. */
} Moment;

struct HeapSums {
    GByteArray *output;
    guint moments_per_stretch;

    /* Of the stretch that is open. */
    guint moment_count;
    guint64 flags;
    GArray *changes;
    Moment latest;
    Moment highest;
};

HeapSums *heap_sums_new(GByteArray *output, double detail, guint moment_count)
{
    HeapSums *sums = g_new0(HeapSums, 1);
    double stretch_count = fmax(detail * moment_count / 2, FEWEST_STRETCHES);

    sums->output = output;
    sums->moments_per_stretch = (guint)ceil(moment_count / stretch_count);
    sums->changes = g_array_new(FALSE, FALSE, sizeof(Change));
    return sums;
}

void heap_sums_free(HeapSums *sums)
{
    g_array_unref(sums->changes);
    g_free(sums);
}

static int compare_changes(const void *first, const void *second)
{
    const Change *a = first;
    const Change *b = second;
    guint key = 0;
    while (key + 1 < KEY_COUNT && a->keys[key] == b->keys[key])
        key++;
    return ORDER_ASCENDING(a->keys[key], b->keys[key]);
}

static void put_change(GByteArray *output, const Change *change)
{
    guint8 record[(KEY_COUNT + AMOUNT_COUNT) * FIELDS_LONGEST_NUMBER];
    guint8 *next = record;
    guint64 any = 0;

    for (guint i = 0; i < KEY_COUNT; i++)
        next = fields_encode_number(next, change->keys[i]);
    for (guint i = 0; i < AMOUNT_COUNT; i++) {
        guint64 amount = change->amounts[i];
        guint64 with_sign = amount > G_MAXINT64 ? ~(amount << 1) : amount << 1;
        next = fields_encode_number(next, i < SIGNED_COUNT ? with_sign : amount);
        any |= amount;
    }
    if (any != 0)
        fields_put_record_of(output, CAPTURE_RECORD_HEAP_CHANGE, record, next - record);
}

static void put_moment(HeapSums *sums, Moment moment, guint first)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, moment.time);
    fields_put_number(record, sums->flags);
    fields_put_record(sums->output, CAPTURE_RECORD_HEAP_MOMENT, record);
    if (first == moment.end)
        return;

    Change *changes = (Change *)sums->changes->data;
    qsort(changes + first, moment.end - first, sizeof *changes, compare_changes);
    for (guint i = first; i < moment.end; i++) {
        if (i + 1 == moment.end || compare_changes(&changes[i], &changes[i + 1]) != 0) {
            put_change(sums->output, &changes[i]);
            continue;
        }
        for (guint amount = 0; amount < AMOUNT_COUNT; amount++)
            changes[i + 1].amounts[amount] += changes[i].amounts[amount];
    }
}

static void end_moment(HeapSums *sums)
{
    sums->latest.end = sums->changes->len;
    if (sums->moment_count == 1 || (gint64)sums->latest.level > (gint64)sums->highest.level)
        sums->highest = sums->latest;
}

void heap_sums_flush(HeapSums *sums)
{
    if (sums->moment_count == 0)
        return;

    end_moment(sums);
    put_moment(sums, sums->highest, 0);
    if (sums->highest.time != sums->latest.time || sums->highest.end != sums->latest.end)
        put_moment(sums, sums->latest, sums->highest.end);

    g_array_set_size(sums->changes, 0);
    sums->moment_count = 0;
}

gboolean heap_sums_add_moment(HeapSums *sums, Fields *fields)
{
    guint64 time = fields_number(fields);
    guint64 flags = fields_number(fields);

    if (flags != sums->flags || sums->moment_count >= sums->moments_per_stretch)
        heap_sums_flush(sums);
    else if (sums->moment_count > 0)
        end_moment(sums);

    sums->flags = flags;
    sums->latest.time = time;
    sums->moment_count++;
    return !fields->failed;
}

gboolean heap_sums_add_change(HeapSums *sums, Fields *fields)
{
    Change change;
    for (guint i = 0; i < KEY_COUNT; i++)
        change.keys[i] = fields_number(fields);
    for (guint i = 0; i < AMOUNT_COUNT; i++)
        change.amounts[i] =
            i < SIGNED_COUNT ? (guint64)capture_take_signed(fields) : fields_number(fields);

    /* A flush can come in the middle of a moment, which then goes on. */
    sums->moment_count = MAX(sums->moment_count, 1);
    sums->latest.level += change.amounts[LIVE_BYTES];
    g_array_append_val(sums->changes, change);
    return !fields->failed;
}
