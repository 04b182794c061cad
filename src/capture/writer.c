#include "capture/writer.h"

#include "capture/header.h"

#include <string.h>

enum {
    MAX_VARINT_SIZE = 10,
    MAX_BATCH_ENTRY_SIZE = 3 * MAX_VARINT_SIZE,
};

void capture_writer_init(CaptureWriter *writer, CaptureSink sink, void *sink_context)
{
    writer->sink = sink;
    writer->sink_context = sink_context;
    writer->next_frame = CAPTURE_FIRST_FRAME;
    writer->frames = BUFFER_OVER(writer->frames_storage);
    writer->samples = BUFFER_OVER(writer->samples_storage);
    writer->record = BUFFER_OVER(writer->record_storage);
}

static void emit(CaptureWriter *writer, CaptureRecordType type, Buffer *payload)
{
    if (payload->length == 0)
        return;

    char storage[2 * MAX_VARINT_SIZE];
    Buffer prefix = BUFFER_OVER(storage);
    buffer_add_varint(&prefix, type);
    buffer_add_varint(&prefix, payload->length);
    writer->sink(writer->sink_context, prefix.bytes, prefix.length);
    writer->sink(writer->sink_context, payload->bytes, payload->length);
    buffer_clear(payload);
}

void capture_writer_flush(CaptureWriter *writer)
{
    /* Frames go first, because the samples refer to them. */
    emit(writer, CAPTURE_RECORD_FRAMES, &writer->frames);
    emit(writer, CAPTURE_RECORD_SAMPLES, &writer->samples);
}

void capture_writer_restart_frames(CaptureWriter *writer)
{
    capture_writer_flush(writer);
    writer->next_frame = CAPTURE_FIRST_FRAME;
}

static void add_number(CaptureWriter *writer, uint64_t value)
{
    buffer_add_varint(&writer->record, value);
}

/* For a value that is -1 when absent. */
static void add_optional(CaptureWriter *writer, int64_t value)
{
    add_number(writer, (uint64_t)(value + 1));
}

static void add_bytes(CaptureWriter *writer, const void *bytes, size_t size)
{
    size_t kept = size < CAPTURE_MAX_TEXT ? size : CAPTURE_MAX_TEXT;
    add_number(writer, kept);
    buffer_add(&writer->record, bytes, kept);
}

static void add_text(CaptureWriter *writer, const char *text)
{
    add_bytes(writer, text, strlen(text));
}

static void finish_record(CaptureWriter *writer, CaptureRecordType type)
{
    capture_writer_flush(writer);
    emit(writer, type, &writer->record);
}

void capture_write_header(CaptureWriter *writer, const CaptureHeader *header)
{
    capture_header_encode(header, &writer->record);
    writer->sink(writer->sink_context, writer->record.bytes, writer->record.length);
    buffer_clear(&writer->record);
}

void capture_write_image(CaptureWriter *writer, const CaptureImage *image)
{
    capture_writer_restart_frames(writer);
    add_number(writer, image->time);
    add_optional(writer, image->rank);
    add_text(writer, image->executable);
    add_bytes(writer, image->arguments, image->arguments_size);
    finish_record(writer, CAPTURE_RECORD_IMAGE);
}

void capture_write_event(CaptureWriter *writer, const CaptureEvent *event)
{
    add_number(writer, event->id);
    add_text(writer, event->name);
    add_text(writer, event->unit);
    add_number(writer, event->period);
    finish_record(writer, CAPTURE_RECORD_EVENT);
}

void capture_write_module(CaptureWriter *writer, const CaptureModule *module)
{
    add_number(writer, module->id);
    add_number(writer, module->flags);
    add_number(writer, module->time);
    add_number(writer, module->start);
    add_number(writer, module->end);
    add_number(writer, module->bias);
    add_number(writer, module->file_size);
    add_number(writer, module->file_mtime);
    add_text(writer, module->path);
    add_bytes(writer, module->build_id, module->build_id_size);
    finish_record(writer, CAPTURE_RECORD_MODULE);
}

void capture_write_thread(CaptureWriter *writer, const CaptureThread *thread)
{
    add_number(writer, thread->tid);
    add_number(writer, thread->time);
    add_number(writer, thread->cpu_microseconds);
    add_number(writer, thread->ended);
    add_text(writer, thread->name);
    finish_record(writer, CAPTURE_RECORD_THREAD);
}

uint32_t capture_write_frame(CaptureWriter *writer, const CaptureFrame *frame)
{
    if (buffer_room(&writer->frames) < MAX_BATCH_ENTRY_SIZE)
        capture_writer_flush(writer);

    uint32_t id = writer->next_frame++;
    if (writer->frames.length == 0)
        buffer_add_varint(&writer->frames, id);

    /* The parent is most often the frame before, which makes the distance one byte. */
    buffer_add_varint(&writer->frames, id - frame->parent);
    buffer_add_varint(&writer->frames, frame->module);
    buffer_add_varint(&writer->frames, frame->address);
    return id;
}

static bool continues_batch(const CaptureWriter *writer, const CaptureSample *sample)
{
    const CaptureSample *last = &writer->last_sample;
    return sample->event == last->event && sample->tid == last->tid && sample->time >= last->time &&
           buffer_room(&writer->samples) >= MAX_BATCH_ENTRY_SIZE;
}

void capture_write_sample(CaptureWriter *writer, const CaptureSample *sample)
{
    if (writer->samples.length > 0 && !continues_batch(writer, sample))
        capture_writer_flush(writer);

    if (writer->samples.length == 0) {
        buffer_add_varint(&writer->samples, sample->event);
        buffer_add_varint(&writer->samples, sample->tid);
        writer->last_sample.time = 0;
    }
    buffer_add_varint(&writer->samples, sample->time - writer->last_sample.time);
    buffer_add_varint(&writer->samples, sample->frame);
    buffer_add_varint(&writer->samples,
                      (uint64_t)sample->weight << CAPTURE_MODE_BITS | sample->mode);
    writer->last_sample = *sample;
}

void capture_write_lost(CaptureWriter *writer, uint32_t event, uint64_t samples)
{
    add_number(writer, event);
    add_number(writer, samples);
    finish_record(writer, CAPTURE_RECORD_LOST);
}

void capture_write_usage(CaptureWriter *writer, const CaptureUsage *usage)
{
    add_number(writer, usage->time);
    add_number(writer, usage->user_microseconds);
    add_number(writer, usage->system_microseconds);
    add_number(writer, usage->peak_resident_bytes);
    add_number(writer, usage->collector_microseconds);
    add_number(writer, usage->reaped_microseconds);
    finish_record(writer, CAPTURE_RECORD_USAGE);
}

void capture_write_file_io(CaptureWriter *writer, const CaptureFileIo *file)
{
    add_text(writer, file->path);
    add_number(writer, file->access);
    add_number(writer, file->largest_size);
    for (int direction = 0; direction < CAPTURE_DIRECTION_COUNT; direction++) {
        add_number(writer, file->traffic[direction].bytes);
        add_number(writer, file->traffic[direction].calls);
        add_number(writer, file->traffic[direction].nanoseconds);
    }
    finish_record(writer, CAPTURE_RECORD_FILE_IO);
}

void capture_write_exec(CaptureWriter *writer, uint64_t time, const char *program)
{
    add_number(writer, time);
    add_text(writer, program);
    finish_record(writer, CAPTURE_RECORD_EXEC);
}

void capture_write_unprofiled(CaptureWriter *writer, const char *program)
{
    add_text(writer, program);
    finish_record(writer, CAPTURE_RECORD_UNPROFILED);
}

void capture_write_end(CaptureWriter *writer, uint64_t time, int exit_status)
{
    add_number(writer, time);
    add_optional(writer, exit_status);
    finish_record(writer, CAPTURE_RECORD_END);
}
