#include "import/vprof/sample_sums.h"

#include "import/vprof/fields_writer.h"
#include "model/process.h"

#define MOST_HITS ((1U << SAMPLE_HITS_BITS) - 1)

enum {
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS,
};

typedef struct {
    guint32 frame_and_mode;
    guint32 weight;
} Sum;

/* Of one thread and event. */
typedef struct {
    guint32 event;
    guint32 tid;
    guint64 from;
    guint64 to;
    guint64 sample_count;
    guint64 hits;
    GArray *sums;
    guint joined_count; /* The first so many are distinct and in order; the rest are samples. */
} OpenStretch;

struct SampleSums {
    GByteArray *output;
    double detail;
    GArray *stretches;
    IdMap *stretch_indexes; /* By event and thread. */
};

static void clear_stretch(gpointer data)
{
    g_array_unref(((OpenStretch *)data)->sums);
}

SampleSums *sample_sums_new(GByteArray *output, double detail)
{
    SampleSums *sums = g_new(SampleSums, 1);
    *sums =
        (SampleSums){output, detail, g_array_new(FALSE, FALSE, sizeof(OpenStretch)), id_map_new()};
    g_array_set_clear_func(sums->stretches, clear_stretch);
    return sums;
}

void sample_sums_free(SampleSums *sums)
{
    g_array_unref(sums->stretches);
    id_map_free(sums->stretch_indexes);
    g_free(sums);
}

/* By one digit after the other, since comparing took longer than all the summing. */
static void sort_by_frame(GArray *sums)
{
    g_autofree Sum *spare = g_new(Sum, sums->len);
    Sum *from = (Sum *)sums->data;
    Sum *to = spare;
    guint64 used_bits = 0;

    for (guint i = 0; i < sums->len; i++)
        used_bits |= from[i].frame_and_mode;

    for (guint shift = 0; used_bits >> shift != 0; shift += DIGIT_BITS) {
        guint starts[DIGIT_VALUES + 1] = {0};
        for (guint i = 0; i < sums->len; i++)
            starts[(from[i].frame_and_mode >> shift) % DIGIT_VALUES + 1]++;
        for (guint digit = 1; digit < DIGIT_VALUES; digit++)
            starts[digit] += starts[digit - 1];
        for (guint i = 0; i < sums->len; i++)
            to[starts[(from[i].frame_and_mode >> shift) % DIGIT_VALUES]++] = from[i];

        Sum *sorted = to;
        to = from;
        from = sorted;
    }
    if (from == spare)
        memcpy(to, from, sums->len * sizeof(Sum));
}

static void join_equal(OpenStretch *stretch)
{
    Sum *sum = (Sum *)stretch->sums->data;
    guint last = 0;

    sort_by_frame(stretch->sums);
    for (guint i = 1; i < stretch->sums->len; i++) {
        if (sum[i].frame_and_mode == sum[last].frame_and_mode)
            sum[last].weight += sum[i].weight;
        else
            sum[++last] = sum[i];
    }
    stretch->joined_count = last + 1;
    g_array_set_size(stretch->sums, stretch->joined_count);
}

static void put_sums(GByteArray *record, GArray *sums)
{
    guint start = record->len;
    g_byte_array_set_size(record, start + sums->len * 2 * FIELDS_LONGEST_NUMBER);
    guint8 *next = record->data + start;
    guint32 previous = 0;

    for (guint i = 0; i < sums->len; i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        guint32 frame = sum->frame_and_mode >> CAPTURE_MODE_BITS;
        guint32 mode = sum->frame_and_mode % (1 << CAPTURE_MODE_BITS);
        next = fields_encode_number(next, frame - previous);
        next = fields_encode_number(next, sum->weight << CAPTURE_MODE_BITS | mode);
        previous = frame;
    }
    g_byte_array_set_size(record, next - record->data);
}

static void end_stretch(GByteArray *output, OpenStretch *stretch)
{
    if (stretch->sample_count == 0)
        return;
    if (stretch->joined_count < stretch->sums->len)
        join_equal(stretch);

    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, stretch->event);
    fields_put_number(record, stretch->tid);
    fields_put_number(record, stretch->from);
    fields_put_number(record, stretch->to - stretch->from);
    fields_put_number(record, stretch->sample_count);
    fields_put_number(record, (stretch->to + stretch->tid) % stretch->sums->len);
    fields_put_number(record, stretch->sums->len);
    put_sums(record, stretch->sums);
    fields_put_record(output, CAPTURE_RECORD_SUMS, record);

    stretch->joined_count = 0;
    g_array_set_size(stretch->sums, 0);
    stretch->sample_count = 0;
    stretch->hits = 0;
}

static OpenStretch *stretch_of(SampleSums *sums, const CaptureSample *sample)
{
    guint64 key = id_pair(sample->event, sample->tid);
    if (id_map_get(sums->stretch_indexes, key) == NO_ID) {
        OpenStretch stretch = {sample->event, sample->tid,
                               .sums = g_array_new(FALSE, FALSE, sizeof(Sum))};
        id_map_set(sums->stretch_indexes, key, sums->stretches->len);
        g_array_append_val(sums->stretches, stretch);
    }
    return &g_array_index(sums->stretches, OpenStretch, id_map_get(sums->stretch_indexes, key));
}

/* Takes samples while any sum of them is sure to fit a Sample. Returns how many. */
static guint add_samples(OpenStretch *stretch, const CaptureSample *samples, guint count)
{
    guint start = stretch->sums->len;
    guint taken = 0;
    g_array_set_size(stretch->sums, start + count);
    if (stretch->sample_count == 0) {
        stretch->from = samples[0].time;
        stretch->to = samples[0].time;
    }

    for (; taken < count && stretch->hits + samples[taken].weight <= MOST_HITS; taken++) {
        const CaptureSample *sample = &samples[taken];
        stretch->from = MIN(stretch->from, sample->time);
        stretch->to = MAX(stretch->to, sample->time);
        stretch->hits += sample->weight;
        g_array_index(stretch->sums, Sum, start + taken) =
            (Sum){sample->frame << CAPTURE_MODE_BITS | sample->mode, sample->weight};
    }
    stretch->sample_count += taken;
    g_array_set_size(stretch->sums, start + taken);
    return taken;
}

void sample_sums_add(SampleSums *sums, const CaptureSample *samples, guint count)
{
    if (count == 0)
        return;

    OpenStretch *stretch = stretch_of(sums, samples);
    for (guint taken = add_samples(stretch, samples, count); taken < count;) {
        end_stretch(sums->output, stretch);
        taken += add_samples(stretch, samples + taken, count - taken);
    }

    /* Joining is worth it once it could end the stretch. Waiting for the sums to double also keeps
     * the work in proportion to the samples. */
    double room = sums->detail * (double)stretch->sample_count;
    if (stretch->joined_count > room || stretch->sums->len < 2 * stretch->joined_count)
        return;
    join_equal(stretch);
    if (stretch->joined_count <= room)
        end_stretch(sums->output, stretch);
}

void sample_sums_flush(SampleSums *sums)
{
    for (guint i = 0; i < sums->stretches->len; i++)
        end_stretch(sums->output, &g_array_index(sums->stretches, OpenStretch, i));
}
