/* Turns records into the bytes of a capture file. Never allocates or locks; one user at a time. */
#pragma once

#include "format/buffer.h"
#include "format/checksum.h"
#include "format/format.h"

typedef void (*CaptureSink)(void *context, const void *bytes, size_t size);

enum {
    CAPTURE_BATCH_SIZE = 4096,
    CAPTURE_RECORD_SIZE = 3 * CAPTURE_MAX_TEXT,
    CAPTURE_RECORD_PREFIX_SIZE = 20, /* Its type and length. */
};

/* What the entries of a batch of samples or values share, and the time of the latest. */
typedef struct {
    CaptureRecordType type;
    uint32_t metric;
    uint32_t tid;
    uint64_t time;
} CaptureBatch;

typedef struct {
    CaptureSink sink;
    void *sink_context;
    uint32_t next_frame;
    CaptureBatch batch;

    /* Frames and samples are gathered into batches, which share one record's overhead. */
    Buffer frames;
    Buffer samples;
    Buffer record;

    /* Records are gathered into a block, which the sink gets in one piece, after its checksum. */
    Buffer block;

    char block_storage[CHECKSUM_RECORD_MAX_SIZE + CAPTURE_RECORD_PREFIX_SIZE + CAPTURE_RECORD_SIZE];
    char record_storage[CAPTURE_RECORD_SIZE];
    char frames_storage[CAPTURE_BATCH_SIZE];
    char samples_storage[CAPTURE_BATCH_SIZE];
} CaptureWriter;

void capture_writer_init(CaptureWriter *writer, CaptureSink sink, void *sink_context);

/* Hands all that has been written to the sink. An image and an end do that by themselves. */
void capture_writer_flush(CaptureWriter *writer);

/* Makes frame ids count from the first again, so that a full table of stacks can be emptied. */
void capture_writer_restart_frames(CaptureWriter *writer);

void capture_write_header(CaptureWriter *writer, const CaptureHeader *header);
void capture_write_image(CaptureWriter *writer, const CaptureImage *image);
void capture_write_metric(CaptureWriter *writer, const CaptureMetric *metric);
void capture_write_module(CaptureWriter *writer, const CaptureModule *module);
void capture_write_thread(CaptureWriter *writer, const CaptureThread *thread);
void capture_write_sample(CaptureWriter *writer, const CaptureSample *sample);
void capture_write_value(CaptureWriter *writer, const CaptureValue *value);
void capture_write_lost(CaptureWriter *writer, uint32_t event, uint64_t samples);
void capture_write_usage(CaptureWriter *writer, const CaptureUsage *usage);
void capture_write_file_io(CaptureWriter *writer, const CaptureFileIo *file);
void capture_write_exec(CaptureWriter *writer, uint64_t time, const char *program);
void capture_write_unprofiled(CaptureWriter *writer, const char *program);
void capture_write_end(CaptureWriter *writer, uint64_t time, int exit_status);

/* Returns the new frame's id. */
uint32_t capture_write_frame(CaptureWriter *writer, const CaptureFrame *frame);

/* For the other records, each of which is its fields and then its type. No other record may be
 * written meanwhile, so its stacks must have their frame ids before its first field. */
void capture_add_number(CaptureWriter *writer, uint64_t value);
void capture_add_optional(CaptureWriter *writer, int64_t value); /* -1 when absent. */
void capture_add_signed(CaptureWriter *writer, int64_t value);
void capture_add_text(CaptureWriter *writer, const char *text);
void capture_finish_record(CaptureWriter *writer, CaptureRecordType type);
