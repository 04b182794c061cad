#include "format/writer.h"

#include "format/header.h"

#include <string.h>

enum {
    MAX_VARINT_SIZE = 10,
    MAX_BATCH_ENTRY_SIZE = 5 * MAX_VARINT_SIZE,
    USUAL_BLOCK_SIZE = 4096, /* What a damaged byte costs, beside all that follows. */
};

void capture_writer_init(CaptureWriter *writer, CaptureSink sink, void *sink_context)
{
    writer->sink = sink;
    writer->sink_context = sink_context;
    writer->next_frame = CAPTURE_FIRST_FRAME;
    writer->frames = BUFFER_OVER(writer->frames_storage);
    writer->samples = BUFFER_OVER(writer->samples_storage);
    writer->record = BUFFER_OVER(writer->record_storage);
    writer->block = (Buffer){.bytes = writer->block_storage + CHECKSUM_RECORD_MAX_SIZE,
                             .capacity = sizeof writer->block_storage - CHECKSUM_RECORD_MAX_SIZE};
}

static void finish_block(CaptureWriter *writer)
{
    Buffer *block = &writer->block;
    if (block->length == 0)
        return;

    char storage[CHECKSUM_RECORD_MAX_SIZE];
    Buffer checksum = BUFFER_OVER(storage);
    checksum_write_record(&checksum, block->length,
                          checksum_add(CHECKSUM_OF_NOTHING, block->bytes, block->length));

    char *start = block->bytes - checksum.length;
    memcpy(start, checksum.bytes, checksum.length);
    writer->sink(writer->sink_context, start, checksum.length + block->length);
    buffer_clear(block);
}

static void emit(CaptureWriter *writer, CaptureRecordType type, Buffer *payload)
{
    if (payload->length == 0)
        return;

    if (writer->block.length + payload->length > USUAL_BLOCK_SIZE)
        finish_block(writer);
    buffer_add_varint(&writer->block, type);
    buffer_add_varint(&writer->block, payload->length);
    buffer_add(&writer->block, payload->bytes, payload->length);
    buffer_clear(payload);
}

static void emit_batches(CaptureWriter *writer)
{
    /* Frames go first, because the samples refer to them. */
    emit(writer, CAPTURE_RECORD_FRAMES, &writer->frames);
    emit(writer, writer->batch.type, &writer->samples);
}

void capture_writer_flush(CaptureWriter *writer)
{
    emit_batches(writer);
    finish_block(writer);
}

void capture_writer_restart_frames(CaptureWriter *writer)
{
    emit_batches(writer);
    writer->next_frame = CAPTURE_FIRST_FRAME;
}

void capture_add_number(CaptureWriter *writer, uint64_t value)
{
    buffer_add_varint(&writer->record, value);
}

void capture_add_optional(CaptureWriter *writer, int64_t value)
{
    capture_add_number(writer, (uint64_t)(value + 1));
}

static uint64_t with_sign_last(int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    return value < 0 ? ~doubled : doubled;
}

void capture_add_signed(CaptureWriter *writer, int64_t value)
{
    capture_add_number(writer, with_sign_last(value));
}

static void add_bytes(CaptureWriter *writer, const void *bytes, size_t size)
{
    size_t kept = size < CAPTURE_MAX_TEXT ? size : CAPTURE_MAX_TEXT;
    capture_add_number(writer, kept);
    buffer_add(&writer->record, bytes, kept);
}

void capture_add_text(CaptureWriter *writer, const char *text)
{
    add_bytes(writer, text, strlen(text));
}

void capture_finish_record(CaptureWriter *writer, CaptureRecordType type)
{
    emit_batches(writer);
    emit(writer, type, &writer->record);
}

/* Its checksum gets an empty block, so that any program's blocks can follow it. */
void capture_write_header(CaptureWriter *writer, const CaptureHeader *header)
{
    Buffer *bytes = &writer->record;
    capture_header_encode(header, bytes);
    checksum_write_record(bytes, 0, checksum_add(CHECKSUM_OF_NOTHING, bytes->bytes, bytes->length));
    writer->sink(writer->sink_context, bytes->bytes, bytes->length);
    buffer_clear(bytes);
}

void capture_write_image(CaptureWriter *writer, const CaptureImage *image)
{
    capture_writer_restart_frames(writer);
    capture_add_number(writer, image->time);
    capture_add_optional(writer, image->rank);
    capture_add_text(writer, image->executable);
    add_bytes(writer, image->arguments, image->arguments_size);
    capture_add_number(writer, image->rank_count);
    capture_add_number(writer, image->vector_bits);
    capture_add_text(writer, image->cpus != NULL ? image->cpus : "");
    capture_finish_record(writer, CAPTURE_RECORD_IMAGE);
    finish_block(writer);
}

void capture_write_metric(CaptureWriter *writer, const CaptureMetric *metric)
{
    capture_add_number(writer, metric->id);
    capture_add_text(writer, metric->name);
    capture_add_text(writer, metric->unit);
    if (metric->period != 0) {
        capture_add_number(writer, metric->period);
        capture_finish_record(writer, CAPTURE_RECORD_EVENT);
        return;
    }

    capture_add_number(writer, metric->meaning);
    capture_add_number(writer, metric->aggregate);
    capture_add_number(writer, metric->origin);
    capture_finish_record(writer, CAPTURE_RECORD_METRIC);
}

void capture_write_module(CaptureWriter *writer, const CaptureModule *module)
{
    capture_add_number(writer, module->id);
    capture_add_number(writer, module->flags);
    capture_add_number(writer, module->time);
    capture_add_number(writer, module->start);
    capture_add_number(writer, module->end);
    capture_add_number(writer, module->bias);
    capture_add_number(writer, module->file_size);
    capture_add_number(writer, module->file_mtime);
    capture_add_text(writer, module->path);
    add_bytes(writer, module->build_id, module->build_id_size);
    if (module->routine != NULL) {
        capture_add_text(writer, module->routine);
        capture_add_number(writer, module->first_line);
    }
    capture_finish_record(writer, CAPTURE_RECORD_MODULE);
}

void capture_write_thread(CaptureWriter *writer, const CaptureThread *thread)
{
    capture_add_number(writer, thread->tid);
    capture_add_number(writer, thread->time);
    capture_add_number(writer, thread->cpu_microseconds);
    capture_add_number(writer, thread->ended);
    capture_add_text(writer, thread->name);
    capture_finish_record(writer, CAPTURE_RECORD_THREAD);
}

uint32_t capture_write_frame(CaptureWriter *writer, const CaptureFrame *frame)
{
    if (buffer_room(&writer->frames) < MAX_BATCH_ENTRY_SIZE)
        emit_batches(writer);

    uint32_t id = writer->next_frame++;
    if (writer->frames.length == 0)
        buffer_add_varint(&writer->frames, id);

    /* The parent is most often the frame before, which makes the distance one byte. */
    buffer_add_varint(&writer->frames, id - frame->parent);
    buffer_add_varint(&writer->frames, frame->module);
    buffer_add_varint(&writer->frames, frame->address);
    return id;
}

/* Samples and values of one metric and thread share a record, in which times are differences. */
static void begin_entry(CaptureWriter *writer, CaptureBatch entry)
{
    CaptureBatch *batch = &writer->batch;
    bool continues = entry.type == batch->type && entry.metric == batch->metric &&
                     entry.tid == batch->tid && entry.time >= batch->time &&
                     buffer_room(&writer->samples) >= MAX_BATCH_ENTRY_SIZE;
    if (writer->samples.length > 0 && !continues)
        emit_batches(writer);

    if (writer->samples.length == 0) {
        buffer_add_varint(&writer->samples, entry.metric);
        buffer_add_varint(&writer->samples, entry.tid);
        batch->time = 0;
    }
    buffer_add_varint(&writer->samples, entry.time - batch->time);
    *batch = entry;
}

void capture_write_sample(CaptureWriter *writer, const CaptureSample *sample)
{
    begin_entry(writer,
                (CaptureBatch){CAPTURE_RECORD_SAMPLES, sample->event, sample->tid, sample->time});
    buffer_add_varint(&writer->samples, sample->frame);
    buffer_add_varint(&writer->samples,
                      (uint64_t)sample->weight << CAPTURE_MODE_BITS | sample->mode);
}

void capture_write_value(CaptureWriter *writer, const CaptureValue *value)
{
    begin_entry(writer,
                (CaptureBatch){CAPTURE_RECORD_VALUES, value->metric, value->tid, value->time});
    buffer_add_varint(&writer->samples, value->frame);
    buffer_add_varint(&writer->samples, with_sign_last(value->count));
    buffer_add_varint(&writer->samples, with_sign_last(value->value));
    buffer_add_varint(&writer->samples, value->label);
}

void capture_write_lost(CaptureWriter *writer, uint32_t event, uint64_t samples)
{
    capture_add_number(writer, event);
    capture_add_number(writer, samples);
    capture_finish_record(writer, CAPTURE_RECORD_LOST);
}

void capture_write_usage(CaptureWriter *writer, const CaptureUsage *usage)
{
    capture_add_number(writer, usage->time);
    capture_add_number(writer, usage->user_microseconds);
    capture_add_number(writer, usage->system_microseconds);
    capture_add_number(writer, usage->peak_resident_bytes);
    capture_add_number(writer, usage->collector_microseconds);
    capture_add_number(writer, usage->reaped_microseconds);
    capture_finish_record(writer, CAPTURE_RECORD_USAGE);
}

void capture_write_file_io(CaptureWriter *writer, const CaptureFileIo *file)
{
    capture_add_text(writer, file->path);
    capture_add_number(writer, file->access);
    capture_add_number(writer, file->largest_size);
    for (int direction = 0; direction < CAPTURE_DIRECTION_COUNT; direction++) {
        capture_add_number(writer, file->traffic[direction].bytes);
        capture_add_number(writer, file->traffic[direction].calls);
        capture_add_number(writer, file->traffic[direction].nanoseconds);
    }
    capture_finish_record(writer, CAPTURE_RECORD_FILE_IO);
}

void capture_write_exec(CaptureWriter *writer, uint64_t time, const char *program)
{
    capture_add_number(writer, time);
    capture_add_text(writer, program);
    capture_finish_record(writer, CAPTURE_RECORD_EXEC);
}

void capture_write_unprofiled(CaptureWriter *writer, const char *program)
{
    capture_add_text(writer, program);
    capture_finish_record(writer, CAPTURE_RECORD_UNPROFILED);
}

void capture_write_end(CaptureWriter *writer, uint64_t time, int exit_status)
{
    capture_add_number(writer, time);
    capture_add_optional(writer, exit_status);
    capture_finish_record(writer, CAPTURE_RECORD_END);
    finish_block(writer);
}
