#include "import/vprof/capture_condenser.h"

#include "format/checksum.h"
#include "format/header.h"
#include "format/heap.h"
#include "format/waits.h"
#include "import/vprof/capture_reader.h"
#include "import/vprof/fields_writer.h"
#include "import/vprof/heap_sums.h"
#include "import/vprof/sample_sums.h"

enum {
    USUAL_MODULE_COUNT = 128,

    NO_FRAME_FIELD = -1,
    FRAME_FIELD_OF_HEAP_CHANGE = 0,
    FRAME_FIELD_OF_LOCK_HOLDER = 2,
    FRAME_FIELD_OF_WAIT = 4,
};

typedef struct {
    SharedStacks *stacks;
    GByteArray *output;
    SampleSums *sums;    /* NULL if every sample is kept. */
    HeapSums *heap_sums; /* Likewise. */
    guint heap_moments;
    gboolean keeps_frames; /* Some record that stays refers to the file's own frame ids. */
    gsize sample_bytes;    /* With those of the frames and the heap. */
    guint64 wanted_from;   /* Earlier samples are from before vmon_begin(). */

    /* From the file's ids to the shared ones. */
    guint32 first_modules[USUAL_MODULE_COUNT];
    IdMap *modules; /* The rest. */
    GArray *frames;

    /* Unless all frames are kept, those that waits and the heap refer to get new ids. */
    IdMap *new_frame_ids; /* By shared id. */
    guint32 next_frame_id;
    GByteArray *renumbered;

    GArray *batch; /* The CaptureSamples of one record. */
} Condenser;

/* For the records that every run has, and that are numbers with one frame among them. */
static int frame_field_of(guint64 type)
{
    switch (type) {
    case CAPTURE_RECORD_HEAP_CHANGE:
        return FRAME_FIELD_OF_HEAP_CHANGE;
    case CAPTURE_RECORD_LOCK_HOLDER:
        return FRAME_FIELD_OF_LOCK_HOLDER;
    case CAPTURE_RECORD_WAIT:
        return FRAME_FIELD_OF_WAIT;
    default:
        return NO_FRAME_FIELD;
    }
}

static gboolean is_free_of_frames(guint64 type)
{
    return type <= CAPTURE_RECORD_NOTICE || type == CAPTURE_RECORD_BLOCK ||
           type == CAPTURE_RECORD_SPAN || type == CAPTURE_RECORD_SPAN_COUNT ||
           type == CAPTURE_RECORD_METRIC || type == CAPTURE_RECORD_WAIT_CAUSE ||
           type == CAPTURE_RECORD_THREAD_TIMES || type == CAPTURE_RECORD_LATE_NAME ||
           type == CAPTURE_RECORD_HEAP_MOMENT || type == CHECKSUM_RECORD;
}

/* FALSE if the records do not end with the file, or belong to another bundle. */
static gboolean look_ahead(Condenser *condenser, Fields records)
{
    while (fields_remain(&records)) {
        guint64 type = fields_number(&records);
        Fields fields = fields_block(&records);
        if (type == 0 || type == CAPTURE_RECORD_SHARED_FRAMES || type == CAPTURE_RECORD_SUMS)
            return FALSE;

        condenser->keeps_frames |=
            !is_free_of_frames(type) && frame_field_of(type) == NO_FRAME_FIELD;
        condenser->heap_moments += type == CAPTURE_RECORD_HEAP_MOMENT;
        if (type == CAPTURE_RECORD_SAMPLES || type == CAPTURE_RECORD_FRAMES ||
            type == CAPTURE_RECORD_HEAP_CHANGE)
            condenser->sample_bytes += fields.end - fields.next;
        if (type == CAPTURE_RECORD_MEASURING) {
            guint64 begin = fields_number(&fields);
            condenser->wanted_from = MAX(condenser->wanted_from, begin);
        }
    }
    return !records.failed;
}

static void set_module(Condenser *condenser, guint32 id, guint32 shared)
{
    if (id < USUAL_MODULE_COUNT)
        condenser->first_modules[id] = shared;
    else
        id_map_set(condenser->modules, id, shared);
}

static void forget_ids(Condenser *condenser)
{
    g_clear_pointer(&condenser->modules, id_map_free);
    condenser->modules = id_map_new();
    for (guint32 id = 0; id < USUAL_MODULE_COUNT; id++)
        set_module(condenser, id, NO_ID);
    set_module(condenser, CAPTURE_MODULE_NONE, CAPTURE_MODULE_NONE);
    set_module(condenser, CAPTURE_MODULE_MARKER, CAPTURE_MODULE_MARKER);
    g_clear_pointer(&condenser->new_frame_ids, id_map_free);
    condenser->new_frame_ids = id_map_new();
    condenser->next_frame_id = CAPTURE_FIRST_FRAME;

    /* With CAPTURE_NO_FRAME first, an id is an index. */
    g_array_set_size(condenser->frames, 0);
    g_array_append_vals(condenser->frames, &(FileFrame){0}, 1);
}

static gboolean share_module(Condenser *condenser, Fields *fields)
{
    guint32 id = fields_number32(fields);
    guint32 shared = shared_stacks_add_module(condenser->stacks, *fields);
    if (id < CAPTURE_FIRST_MODULE || shared == NO_SHARED_MODULE)
        return FALSE;

    set_module(condenser, id, shared);
    return TRUE;
}

static guint32 shared_module(const Condenser *condenser, guint64 id)
{
    return id < USUAL_MODULE_COUNT ? condenser->first_modules[id]
                                   : id_map_get(condenser->modules, id);
}

/* A frame and a sample are each three numbers. The last may be cut short. */
static guint most_entries_in(const Fields *fields)
{
    return (fields->end - fields->next) / 3 + 1;
}

/* One frame that the reader refuses would cost every file of the bundle its stacks. */
static gboolean take_frame(const Condenser *condenser, Fields *fields, guint id)
{
    NumberTriple numbers = fields_triple(fields);
    guint64 distance = numbers.first;
    guint32 module = shared_module(condenser, numbers.second);
    guint64 address = numbers.third;
    gboolean is_unknown_marker =
        module == CAPTURE_MODULE_MARKER &&
        (address < CAPTURE_MARKER_TRUNCATED || address > CAPTURE_LAST_MARKER);

    g_array_index(condenser->frames, FileFrame, id) = (FileFrame){id - distance, module, address};
    return !fields->failed && distance > 0 && distance <= id && module != NO_ID &&
           !is_unknown_marker;
}

/* The fields are a copy, which can stay in registers. */
static gboolean share_frames(Condenser *condenser, Fields record)
{
    Fields *fields = &record;
    guint64 first = fields_number(fields);
    if (first != CAPTURE_FIRST_FRAME && first != condenser->frames->len)
        return FALSE;

    if (first == CAPTURE_FIRST_FRAME && condenser->heap_sums != NULL)
        heap_sums_flush(condenser->heap_sums);

    guint end = first;
    g_array_set_size(condenser->frames, first + most_entries_in(fields));
    while (fields_remain(fields)) {
        if (!take_frame(condenser, fields, end++))
            return FALSE;
    }
    g_array_set_size(condenser->frames, end);

    shared_stacks_add_frames(condenser->stacks, condenser->frames, first);
    if (!condenser->keeps_frames)
        return TRUE;

    g_autofree guint8 *ids = g_malloc_n(condenser->frames->len - first + 1, FIELDS_LONGEST_NUMBER);
    guint8 *next = fields_encode_number(ids, first);
    for (guint id = first; id < condenser->frames->len; id++)
        next =
            fields_encode_number(next, g_array_index(condenser->frames, FileFrame, id).shared_id);
    fields_put_record_of(condenser->output, CAPTURE_RECORD_SHARED_FRAMES, ids, next - ids);
    return TRUE;
}

static guint32 new_id_of(Condenser *condenser, guint32 shared_id)
{
    guint32 id = id_map_get(condenser->new_frame_ids, shared_id);
    if (id != NO_ID)
        return id;

    id = condenser->next_frame_id++;
    id_map_set(condenser->new_frame_ids, shared_id, id);
    guint8 record[2 * FIELDS_LONGEST_NUMBER];
    const guint8 *end = fields_encode_number(fields_encode_number(record, id), shared_id);
    fields_put_record_of(condenser->output, CAPTURE_RECORD_SHARED_FRAMES, record, end - record);
    return id;
}

/* Points `fields` to a copy that has the frame's new id. */
static gboolean renumber_frame(Condenser *condenser, Fields *fields, int frame_field)
{
    const guint8 *start = fields->next;
    for (int i = 0; i < frame_field; i++)
        fields_number(fields);
    gsize size_before = fields->next - start;
    guint64 frame = fields_number(fields);
    if (fields->failed || frame < CAPTURE_FIRST_FRAME || frame >= condenser->frames->len)
        return FALSE;

    guint32 id = new_id_of(condenser, g_array_index(condenser->frames, FileFrame, frame).shared_id);
    GByteArray *copy = condenser->renumbered;
    g_byte_array_set_size(copy, fields->end - start + FIELDS_LONGEST_NUMBER);
    guint8 *next = fields_encode_number(mempcpy(copy->data, start, size_before), id);
    *fields = (Fields){copy->data, mempcpy(next, fields->next, fields->end - fields->next)};
    return TRUE;
}

/* The fields are a copy, which can stay in registers. */
static gboolean sum_samples(Condenser *condenser, Fields record)
{
    Fields *fields = &record;
    CaptureSample sample = {.event = fields_number32(fields)};
    sample.tid = fields_number32(fields);

    g_array_set_size(condenser->batch, most_entries_in(fields));
    CaptureSample *batch = (CaptureSample *)condenser->batch->data;
    guint count = 0;

    while (fields_remain(fields)) {
        NumberTriple numbers = fields_triple(fields);
        sample.time += numbers.first;
        guint64 frame = numbers.second;
        guint64 weight_and_mode = numbers.third;
        if (fields->failed || frame < CAPTURE_FIRST_FRAME || frame >= condenser->frames->len ||
            weight_and_mode > G_MAXUINT32)
            return FALSE;

        sample.frame = g_array_index(condenser->frames, FileFrame, frame).shared_id;
        sample.weight = weight_and_mode >> CAPTURE_MODE_BITS;
        sample.mode = weight_and_mode % (1 << CAPTURE_MODE_BITS);
        if (sample.time >= condenser->wanted_from)
            batch[count++] = sample;
    }
    sample_sums_add(condenser->sums, batch, count);
    return !fields->failed;
}

/* No sum may cross a record that changes what its ids mean, or that must stay the last. */
static gboolean ends_stretches(guint64 type)
{
    return type == CAPTURE_RECORD_IMAGE || type == CAPTURE_RECORD_EVENT ||
           type == CAPTURE_RECORD_METRIC || type == CAPTURE_RECORD_EXEC ||
           type == CAPTURE_RECORD_END;
}

static void flush_sums(Condenser *condenser)
{
    if (condenser->sums != NULL)
        sample_sums_flush(condenser->sums);
    if (condenser->heap_sums != NULL)
        heap_sums_flush(condenser->heap_sums);
}

static gboolean condense_record(Condenser *condenser, guint64 type, Fields *fields)
{
    if (type == CHECKSUM_RECORD)
        return TRUE;
    if (!condenser->keeps_frames && frame_field_of(type) != NO_FRAME_FIELD &&
        !renumber_frame(condenser, fields, frame_field_of(type)))
        return FALSE;

    if (type == CAPTURE_RECORD_MODULE)
        return share_module(condenser, fields);
    if (type == CAPTURE_RECORD_FRAMES)
        return share_frames(condenser, *fields);
    if (type == CAPTURE_RECORD_SAMPLES && condenser->sums != NULL)
        return sum_samples(condenser, *fields);
    if (type == CAPTURE_RECORD_HEAP_MOMENT && condenser->heap_sums != NULL)
        return heap_sums_add_moment(condenser->heap_sums, fields);
    if (type == CAPTURE_RECORD_HEAP_CHANGE && condenser->heap_sums != NULL)
        return heap_sums_add_change(condenser->heap_sums, fields);

    if (ends_stretches(type))
        flush_sums(condenser);
    if (type == CAPTURE_RECORD_IMAGE)
        forget_ids(condenser);
    fields_put_record_of(condenser->output, type, fields->next, fields->end - fields->next);
    return TRUE;
}

static gboolean condense_records(Condenser *condenser, Fields records)
{
    gboolean is_sound = TRUE;
    forget_ids(condenser);

    while (is_sound && fields_remain(&records)) {
        guint64 type = fields_number(&records);
        Fields fields = fields_block(&records);
        is_sound = condense_record(condenser, type, &fields);
    }
    flush_sums(condenser);
    id_map_free(condenser->modules);
    id_map_free(condenser->new_frame_ids);
    return is_sound;
}

GByteArray *capture_condense(const Input *input, SharedStacks *stacks, double detail,
                             gboolean *has_summed)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    CaptureHeader header;
    if (!capture_header_decode(bytes, input->size, &header) ||
        header.major_version != CAPTURE_MAJOR_VERSION || header.size < CAPTURE_HEADER_SIZE ||
        header.size > input->size || capture_verify(input, &header).state != BLOCKS_INTACT)
        return NULL;

    g_autoptr(GByteArray) output = g_byte_array_append(g_byte_array_new(), bytes, header.size);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(FileFrame));
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(CaptureSample));
    g_autoptr(GByteArray) renumbered = g_byte_array_new();
    Condenser condenser = {stacks, output, .frames = frames, .renumbered = renumbered,
                           .batch = batch};
    Fields records = {bytes + header.size, bytes + input->size};
    if (!look_ahead(&condenser, records))
        return NULL;

    /* Where messages or calls are what makes a file large, summing its samples would gain nothing.
     */
    double own_detail = detail * (double)input->size / (double)MAX(condenser.sample_bytes, 1);
    g_autoptr(SampleSums) sums = own_detail < 1 ? sample_sums_new(output, own_detail) : NULL;
    g_autoptr(HeapSums) heap_sums =
        sums != NULL ? heap_sums_new(output, own_detail, condenser.heap_moments) : NULL;
    condenser.sums = sums;
    condenser.heap_sums = heap_sums;
    condenser.keeps_frames |= sums == NULL;
    if (!condense_records(&condenser, records))
        return NULL;

    *has_summed |= sums != NULL;
    return g_steal_pointer(&output);
}
