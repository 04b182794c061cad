#include "formats/sample_sums.h"

#include "formats/fields_writer.h"
#include "model/process.h"

#define MOST_HITS ((1U << SAMPLE_HITS_BITS) - 1)

typedef struct {
    guint32 frame;
    guint32 weight_and_mode;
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
    IdMap *indexes; /* By frame and mode; NULL between stretches. */
} Stretch;

struct SampleSums {
    GByteArray *output;
    double detail;
    GArray *stretches;
    IdMap *stretch_indexes; /* By event and thread. */
};

static void clear_stretch(gpointer data)
{
    Stretch *stretch = data;
    g_array_unref(stretch->sums);
    g_clear_pointer(&stretch->indexes, id_map_free);
}

SampleSums *sample_sums_new(GByteArray *output, double detail)
{
    SampleSums *sums = g_new(SampleSums, 1);
    *sums = (SampleSums){output, detail, g_array_new(FALSE, FALSE, sizeof(Stretch)), id_map_new()};
    g_array_set_clear_func(sums->stretches, clear_stretch);
    return sums;
}

void sample_sums_free(SampleSums *sums)
{
    g_array_unref(sums->stretches);
    id_map_free(sums->stretch_indexes);
    g_free(sums);
}

/* By one byte of the frame after the other, since comparing took longer than the summing. */
static void sort_by_frame(GArray *sums)
{
    g_autofree Sum *spare = g_new(Sum, sums->len);
    Sum *from = &g_array_index(sums, Sum, 0);
    Sum *to = spare;

    /* After an even number of passes they are back in the array. */
    for (guint shift = 0; shift < sizeof from->frame * CHAR_BIT; shift += CHAR_BIT) {
        guint starts[G_MAXUINT8 + 2] = {0};
        for (guint i = 0; i < sums->len; i++)
            starts[(guint8)(from[i].frame >> shift) + 1]++;
        for (guint byte = 1; byte <= G_MAXUINT8; byte++)
            starts[byte] += starts[byte - 1];
        for (guint i = 0; i < sums->len; i++)
            to[starts[(guint8)(from[i].frame >> shift)]++] = from[i];

        Sum *sorted = to;
        to = from;
        from = sorted;
    }
}

static void put_sums(GByteArray *record, GArray *sums)
{
    guint start = record->len;
    g_byte_array_set_size(record, start + sums->len * 2 * FIELDS_LONGEST_NUMBER);
    guint8 *next = record->data + start;
    guint32 previous = 0;

    sort_by_frame(sums);
    for (guint i = 0; i < sums->len; i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        next = fields_encode_number(next, sum->frame - previous);
        next = fields_encode_number(next, sum->weight_and_mode);
        previous = sum->frame;
    }
    g_byte_array_set_size(record, next - record->data);
}

static void end_stretch(GByteArray *output, Stretch *stretch)
{
    if (stretch->sample_count == 0)
        return;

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

    g_clear_pointer(&stretch->indexes, id_map_free);
    g_array_set_size(stretch->sums, 0);
    stretch->sample_count = 0;
    stretch->hits = 0;
}

static Stretch *stretch_of(SampleSums *sums, const CaptureSample *sample)
{
    guint64 key = id_pair(sample->event, sample->tid);
    if (id_map_get(sums->stretch_indexes, key) == NO_ID) {
        Stretch stretch = {sample->event, sample->tid,
                           .sums = g_array_new(FALSE, FALSE, sizeof(Sum))};
        id_map_set(sums->stretch_indexes, key, sums->stretches->len);
        g_array_append_val(sums->stretches, stretch);
    }
    return &g_array_index(sums->stretches, Stretch, id_map_get(sums->stretch_indexes, key));
}

static void add_sample(Stretch *stretch, const CaptureSample *sample)
{
    if (stretch->sample_count++ == 0) {
        stretch->indexes = id_map_new();
        stretch->from = sample->time;
        stretch->to = sample->time;
    }
    stretch->from = MIN(stretch->from, sample->time);
    stretch->to = MAX(stretch->to, sample->time);
    stretch->hits += sample->weight;

    guint64 key = id_pair(sample->frame, sample->mode);
    guint32 index = id_map_get(stretch->indexes, key);
    if (index == NO_ID) {
        index = stretch->sums->len;
        id_map_set(stretch->indexes, key, index);
        g_array_append_vals(stretch->sums, &(Sum){sample->frame, sample->mode}, 1);
    }
    g_array_index(stretch->sums, Sum, index).weight_and_mode += sample->weight << CAPTURE_MODE_BITS;
}

void sample_sums_add(SampleSums *sums, const CaptureSample *samples, guint count)
{
    if (count == 0)
        return;

    Stretch *stretch = stretch_of(sums, samples);
    for (guint i = 0; i < count; i++) {
        if (stretch->hits + samples[i].weight > MOST_HITS)
            end_stretch(sums->output, stretch);
        add_sample(stretch, &samples[i]);
    }
    if (stretch->sums->len <= sums->detail * (double)stretch->sample_count)
        end_stretch(sums->output, stretch);
}

void sample_sums_flush(SampleSums *sums)
{
    for (guint i = 0; i < sums->stretches->len; i++)
        end_stretch(sums->output, &g_array_index(sums->stretches, Stretch, i));
}
