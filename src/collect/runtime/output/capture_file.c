#include "collect/runtime/output/capture_file.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/modules/module_file.h"
#include "collect/runtime/output/capture_naming.h"
#include "collect/runtime/output/generated_names.h"
#include "collect/runtime/output/short_output.h"
#include "collect/runtime/process_status.h"
#include "collect/runtime/system/kernel.h"
#include "format/proc_text.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum {
    /* The writer thread's own work adds to the CPU time, so an idle process needs a floor. */
    CPU_MICROSECONDS_WORTH_A_RECORD = 10000,
};

static CodeAddress program_entry;

void capture_file_write(void *data, const void *bytes, size_t size)
{
    CaptureFile *file = data;
    if (file->short_part != SHORT_PART_NONE)
        short_output_add(file->short_part, bytes, size);
    else
        output_file_write(&file->output, bytes, size);
}

bool capture_file_reset(CaptureFile **file, const char *stem, bool is_flow)
{
    if (*file == NULL)
        *file = kernel_reserve(sizeof **file);
    if (*file == NULL)
        return false;

    CaptureFile *capture = *file;
    capture->stem = stem;
    capture->is_flow = is_flow;
    capture->is_open = false;
    capture->short_part = SHORT_PART_NONE;
    capture->written_measuring = (MeasuringState){0};
    capture->frame_epoch++;
    capture->written_cpu_time = 0;
    capture->exec_is_pending = false;
    memset(capture->written_modules, 0, capture->highest_written_module / CHAR_BIT + 1);
    capture->highest_written_module = 0;
    output_file_init(&capture->output);
    capture_writer_init(&capture->writer, capture_file_write, capture);
    frame_table_clear(&capture->frames);

    if (program_entry == 0)
        program_entry = modules_locate_address(getauxval(AT_ENTRY));
    return true;
}

static void write_module_once(CaptureFile *file, uint32_t id)
{
    uint8_t bit = 1U << id % CHAR_BIT;
    if (id < CAPTURE_FIRST_MODULE || (file->written_modules[id / CHAR_BIT] & bit))
        return;
    file->written_modules[id / CHAR_BIT] |= bit;
    if (id > file->highest_written_module)
        file->highest_written_module = id;

    CaptureModule module;
    char path[PATH_MAX];
    if (id < NAMED_ROUTINES_FIRST_ID)
        modules_describe(id, &module);
    else
        named_routines_describe(id, &module);
    module_file_identify(&module, path);
    module.time = file->time;
    capture_write_module(&file->writer, &module);
}

uint32_t capture_file_add_stack(CaptureFile *file, const CodeAddress *frames, size_t count)
{
    if (file->frames.count + count > FRAME_TABLE_CAPACITY) {
        file->frame_epoch++;
        frame_table_clear(&file->frames);
        capture_writer_restart_frames(&file->writer);
    }

    uint32_t id = CAPTURE_NO_FRAME;
    while (count > 0) {
        CodeAddress code = frames[--count];
        if (code_address_module(code) == CAPTURE_MODULE_NONE)
            code = generated_names_apply(code);
        CaptureFrame frame = {id, code_address_module(code), code_address_offset(code)};

        id = frame_table_find(&file->frames, frame.parent, code);
        if (id == CAPTURE_NO_FRAME) {
            write_module_once(file, frame.module);
            frame_table_add(&file->frames, frame.parent, code);
            id = capture_write_frame(&file->writer, &frame);
        }
    }
    return id;
}

static void write_header(CaptureFile *file)
{
    CaptureHeader header = identity()->process;
    header.is_flow = file->is_flow;
    capture_write_header(&file->writer, &header);
}

static void begin_output(CaptureFile *file)
{
    NamingResult result = capture_naming_open_first(&file->output, file->stem);
    if (result == NAMING_NOT_OPENED && !file->is_flow && short_output_begin()) {
        file->short_part = SHORT_PART_CAPTURE_HEADER;
        write_header(file);
        file->short_part = SHORT_PART_CAPTURE;
        return;
    }
    if (result == NAMING_NOT_OPENED)
        result = capture_naming_open_other(&file->output, file->stem);

    /* Before an exec, the process may have written to the shared file. */
    bool may_have_shared = !file->is_flow && !identity()->is_fork;
    if (result == NAMING_OPENED_NEW &&
        !(may_have_shared && short_output_move_capture(&file->output, true)))
        write_header(file);
}

static void leave_shared_file(CaptureFile *file)
{
    if (file->short_part == SHORT_PART_NONE)
        return;

    file->short_part = SHORT_PART_NONE;
    NamingResult result = capture_naming_open_other(&file->output, file->stem);
    if (!short_output_move_capture(&file->output, result == NAMING_OPENED_NEW))
        output_file_fail(&file->output, EIO);
}

static void open_file(CaptureFile *file)
{
    file->is_open = true;
    file->rank = identity()->image.rank;

    begin_output(file);
    capture_write_image(&file->writer, &identity()->image);
    write_module_once(file, code_address_module(program_entry));
}

static void follow_rank(CaptureFile *file)
{
    int32_t rank = identity_told_rank();
    if (rank == CAPTURE_NO_RANK || rank == file->rank)
        return;

    file->rank = rank;
    leave_shared_file(file);
    capture_naming_move_to_rank(&file->output, file->stem, rank);
    capture_add_number(&file->writer, (uint64_t)rank);
    capture_finish_record(&file->writer, CAPTURE_RECORD_OWN_RANK);
}

static void follow_measuring(CaptureFile *file)
{
    MeasuringState state = measuring_state();
    if (state.is_partial == file->written_measuring.is_partial &&
        state.begin_boot_ns == file->written_measuring.begin_boot_ns)
        return;

    file->written_measuring = state;
    capture_add_number(&file->writer, identity_age_at(state.begin_boot_ns));
    capture_finish_record(&file->writer, CAPTURE_RECORD_MEASURING);
}

void capture_file_begin_pass(CaptureFile *file, const WriterPass *pass)
{
    file->time = pass->time;
    if (!file->is_open)
        open_file(file);
    if (short_output_is_outgrown(pass))
        leave_shared_file(file);
    follow_rank(file);
    follow_measuring(file);
}

static void write_usage(CaptureFile *file, bool even_if_idle)
{
    struct rusage counted = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_SELF, (long)&counted);
    CaptureUsage usage = {.time = file->time,
                          .user_microseconds = microseconds_of(counted.ru_utime),
                          .system_microseconds = microseconds_of(counted.ru_stime)};

    usage.collector_microseconds = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000;

    uint64_t cpu_time = usage.user_microseconds + usage.system_microseconds;
    if (!even_if_idle && cpu_time < file->written_cpu_time + CPU_MICROSECONDS_WORTH_A_RECORD)
        return;
    file->written_cpu_time = cpu_time;

    /* Not ru_maxrss, which begins at the size of the process that started this one. */
    uint64_t peak_kib = 0;
    proc_keyed_number(process_status(), "VmHWM", &peak_kib);
    usage.peak_resident_bytes = peak_kib * 1024;

    KERNEL_CALL(SYS_getrusage, RUSAGE_CHILDREN, (long)&counted);
    usage.reaped_microseconds =
        microseconds_of(counted.ru_utime) + microseconds_of(counted.ru_stime);
    capture_write_usage(&file->writer, &usage);
}

void capture_file_end_pass(CaptureFile *file, const WriterPass *pass)
{
    /* Any record after an exec record tells readers that the exec failed. */
    bool exec_has_failed = file->exec_is_pending;
    file->exec_is_pending = pass->kind == PASS_EXEC;
    if (!pass->flush && !exec_has_failed)
        return;

    write_usage(file, pass->kind != PASS_PERIODIC || exec_has_failed);
    if (pass->kind == PASS_EXEC)
        capture_write_exec(&file->writer, pass->time, pass->next_program);
    if (pass->kind == PASS_EXIT)
        capture_write_end(&file->writer, pass->time, pass->exit_status);

    capture_writer_flush(&file->writer);
    if (pass->kind == PASS_PERIODIC)
        output_file_flush(&file->output);
    else
        output_file_close(&file->output);
}
