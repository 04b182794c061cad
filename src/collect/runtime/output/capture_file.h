/* A process's capture file: it adds the modules, frames and life events that a collector's own
 * records rest on. For the writer thread, except where noted. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/modules/named_routines.h"
#include "collect/runtime/output/frame_table.h"
#include "collect/runtime/output/output_file.h"
#include "format/short_file.h"
#include "format/writer.h"

#include <limits.h>

struct CaptureFile {
    const char *stem;
    bool is_flow;
    bool is_open;
    ShortPart short_part; /* Unless none, what is written goes to the shared file as that. */
    int32_t rank;
    MeasuringState written_measuring;
    uint32_t frame_epoch; /* Frame ids hold while this stays the same. Never 0. */
    uint64_t time;
    uint64_t written_cpu_time;
    bool exec_is_pending;
    uint32_t highest_written_module;
    CaptureWriter writer;
    OutputFile output;
    uint8_t written_modules[NAMED_ROUTINES_END_ID / CHAR_BIT]; /* A bit for each. */
    FrameTable frames;
};

/* On a thread of the program. Makes `*file` if it is NULL; false if memory has run out. */
bool capture_file_reset(CaptureFile **file, const char *stem, bool is_flow);

/* The sink of the file's writer. */
void capture_file_write(void *file, const void *bytes, size_t size);

/* Collectors write their records between these two. */
void capture_file_begin_pass(CaptureFile *file, const WriterPass *pass);
void capture_file_end_pass(CaptureFile *file, const WriterPass *pass);

/* Writes what is new of a stack, given innermost frame first, and returns that frame's id. */
uint32_t capture_file_add_stack(CaptureFile *file, const CodeAddress *frames, size_t count);
