/* large-run RECORDING FOLDER RANKS SAMPLES: writes the files of a large job with the collector's
 * own writers. Each sample's stack is drawn from a real recording, and its time is jittered.
 * A rank has the waits and the heap of an MPI program too, at the pace of their collectors. */

#include "format/heap.h"
#include "format/pacing.h"
#include "format/procmon_writer.h"
#include "format/waits.h"
#include "format/writer.h"
#include "load/load.h"

#include <stdio.h>

enum {
    PERIOD_MICROSECONDS = 4000,
    RANKS_PER_HOST = 64,
    FIRST_PID = 1000,
    RESIDENT_KIB = 500000,

    /* As in LAMMPS under Open MPI: two progress threads, and 300 lines that allocate. */
    PROGRESS_THREADS = 2,
    TIDS_APART = 1000,
    ALLOCATING_LINES = 300,

    /* Beyond LAMMPS: it writes between any two flushes, and its buffers keep changing. */
    WRITING_LINES = 4,
    CHANGING_BUFFERS = 4,

    LOOK_MICROSECONDS = 10000,
    HEAP_PAUSE_MICROSECONDS = 15000,
    HEAP_READINGS_PER_AGE = 100,
    HEAP_INTERVAL_BITS = 12,
};

typedef struct {
    const Code *code;
    GArray *pool; /* The StackId of each recorded sample. */
    const char *folder;
    guint sample_count;
    GRand *random;
} Job;

typedef struct {
    const Job *job;
    CaptureHeader header;
    CaptureImage image;
    CaptureWriter writer;
    guint32 *frames; /* By stack; CAPTURE_NO_FRAME until it is written. */

    /* At the latest record of the threads' times. */
    guint64 written_time;
    guint64 written_cpu;

    guint64 next_heap_reading;
    gint64 buffer_bytes[CHANGING_BUFFERS];
} Rank;

static void write_to(void *file, const void *bytes, size_t size)
{
    g_assert_cmpuint(fwrite(bytes, 1, size, file), ==, size);
}

static FILE *create(const Job *job, const char *name)
{
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    FILE *file = fopen(path, "wb");
    g_assert_nonnull(file);
    return file;
}

static void write_modules(Rank *rank)
{
    const Code *code = rank->job->code;

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        guint8 build_id[CAPTURE_MAX_BUILD_ID];
        gsize size = module->build_id != NULL ? strlen(module->build_id) / 2 : 0;
        for (gsize i = 0; i < size; i++)
            build_id[i] = g_ascii_xdigit_value(module->build_id[2 * i]) << 4 |
                          g_ascii_xdigit_value(module->build_id[2 * i + 1]);

        capture_write_module(&rank->writer,
                             &(CaptureModule){
                                 .id = CAPTURE_FIRST_MODULE + id,
                                 .flags = module->kind == MODULE_PROGRAM ? CAPTURE_MODULE_IS_PROGRAM
                                          : module->kind == MODULE_VDSO  ? CAPTURE_MODULE_IS_VDSO
                                                                         : 0,
                                 .bias = g_rand_int(rank->job->random),
                                 .file_size = module->file_size,
                                 .file_mtime = module->file_mtime,
                                 .path = module->path,
                                 .build_id = build_id,
                                 .build_id_size = size,
                             });
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the recorded stacks. */
static guint32 frame_of(Rank *rank, StackId id)
{
    if (id == NO_ID)
        return CAPTURE_NO_FRAME;

    if (rank->frames[id] == CAPTURE_NO_FRAME) {
        const Stack *stack = code_stack(rank->job->code, id);
        const Frame *frame = code_frame(rank->job->code, stack->frame);
        CaptureFrame written = {frame_of(rank, stack->parent), CAPTURE_FIRST_MODULE + frame->module,
                                frame->address};
        rank->frames[id] = capture_write_frame(&rank->writer, &written);
    }
    return rank->frames[id];
}

/* The same line has the same stack in every rank. */
static guint32 frame_of_line(Rank *rank, guint line)
{
    const GArray *pool = rank->job->pool;
    guint64 index = (guint64)line * pool->len / ALLOCATING_LINES;
    return frame_of(rank, g_array_index(pool, StackId, index));
}

static void add_numbers(Rank *rank, const guint64 *numbers, gsize count)
{
    for (gsize i = 0; i < count; i++)
        capture_add_number(&rank->writer, numbers[i]);
}

#define ADD_NUMBERS(rank, ...)                                                                     \
    add_numbers(rank, (guint64[]){__VA_ARGS__}, G_N_ELEMENTS(((guint64[]){__VA_ARGS__})))

static void finish_record(Rank *rank, guint type)
{
    capture_finish_record(&rank->writer, (CaptureRecordType)type);
}

static void write_wait_cause(Rank *rank, CaptureWaitReason reason, const char *name)
{
    ADD_NUMBERS(rank, reason, reason);
    capture_add_text(&rank->writer, name);
    finish_record(rank, CAPTURE_RECORD_WAIT_CAUSE);
}

static void write_wait(Rank *rank, guint32 tid, guint64 time, guint64 length, guint64 weight,
                       guint line, CaptureWaitReason reason)
{
    guint32 frame = frame_of_line(rank, line);
    ADD_NUMBERS(rank, tid, time, length, weight, frame, reason, 0);
    finish_record(rank, CAPTURE_RECORD_WAIT);
}

static void write_thread_times(Rank *rank, guint32 tid, guint64 time, guint64 cpu, guint64 ready)
{
    ADD_NUMBERS(rank, tid, time, cpu, ready);
    capture_add_signed(&rank->writer, (gint64)(time - rank->written_time - cpu - ready));
    ADD_NUMBERS(rank, LOOK_MICROSECONDS);
    finish_record(rank, CAPTURE_RECORD_THREAD_TIMES);
}

/* What the samples' jitter adds to the CPU time is half a wait for a CPU, and half a write. */
static void write_waits(Rank *rank, guint64 time, guint64 used)
{
    guint32 tid = rank->header.pid;
    guint64 length = time - rank->written_time;
    guint64 cpu = used - rank->written_cpu;
    guint line = g_rand_int_range(rank->job->random, 0, WRITING_LINES);

    write_wait(rank, tid, time - length / 2, 0, LOOK_MICROSECONDS, line, CAPTURE_WAIT_FILE);
    write_thread_times(rank, tid, time, cpu, (length - cpu) / 2);
    for (guint i = 1; i <= PROGRESS_THREADS; i++) {
        write_wait(rank, tid + i * TIDS_APART, time, length, 0, WRITING_LINES + i,
                   CAPTURE_WAIT_POLL);
        write_thread_times(rank, tid + i * TIDS_APART, time, 0, 0);
    }
    rank->written_time = time;
    rank->written_cpu = used;
}

static void write_heap_change(Rank *rank, guint line, gint64 blocks, gint64 bytes, gint64 allocated)
{
    guint32 frame = frame_of_line(rank, line);
    ADD_NUMBERS(rank, frame, rank->header.pid, HEAP_INTERVAL_BITS);
    capture_add_signed(&rank->writer, blocks);
    capture_add_signed(&rank->writer, bytes);
    capture_add_signed(&rank->writer, 0);
    ADD_NUMBERS(rank, allocated > 0, allocated);
    finish_record(rank, CAPTURE_RECORD_HEAP_CHANGE);
}

static gint64 draw_bytes(const Rank *rank)
{
    return (gint64)g_rand_int_range(rank->job->random, 1, 1000) << HEAP_INTERVAL_BITS;
}

/* The first reading has what the program sets up. In each later one, two buffers are replaced. */
static void write_heap_reading(Rank *rank, guint64 time)
{
    ADD_NUMBERS(rank, time, 0);
    finish_record(rank, CAPTURE_RECORD_HEAP_MOMENT);

    for (guint line = CHANGING_BUFFERS; line < ALLOCATING_LINES && rank->next_heap_reading == 0;
         line++) {
        gint64 bytes = draw_bytes(rank);
        write_heap_change(rank, line, 1, bytes, bytes);
    }

    guint first = g_rand_int_range(rank->job->random, 0, CHANGING_BUFFERS - 1);
    for (guint line = first; line < first + 2; line++) {
        gint64 before = rank->buffer_bytes[line];
        gint64 bytes = rank->buffer_bytes[line] = draw_bytes(rank);
        write_heap_change(rank, line, before == 0, bytes - before, bytes);
    }
    rank->next_heap_reading = time + HEAP_PAUSE_MICROSECONDS + time / HEAP_READINGS_PER_AGE;
}

/* Returns the time of the last. */
static guint64 write_samples(Rank *rank)
{
    const Job *job = rank->job;
    CaptureSample sample = {.tid = rank->header.pid, .weight = 1};
    guint64 next_flush = 0;

    for (guint i = 1; i <= job->sample_count; i++) {
        guint drawn = g_rand_int_range(job->random, 0, (gint32)job->pool->len);
        sample.frame = frame_of(rank, g_array_index(job->pool, StackId, drawn));
        sample.time +=
            PERIOD_MICROSECONDS + g_rand_int_range(job->random, 0, PERIOD_MICROSECONDS / 20);
        capture_write_sample(&rank->writer, &sample);

        if (sample.time >= rank->next_heap_reading)
            write_heap_reading(rank, sample.time);
        if (sample.time >= next_flush || i == job->sample_count) {
            guint64 used = (guint64)i * PERIOD_MICROSECONDS;
            capture_write_thread(&rank->writer,
                                 &(CaptureThread){sample.tid, sample.time, used, .name = "solver"});
            capture_write_usage(&rank->writer, &(CaptureUsage){sample.time, used});
            write_waits(rank, sample.time, used);
            next_flush = sample.time + pacing_flush_pause(sample.time);
        }
    }
    return sample.time;
}

static guint64 write_capture(Rank *rank)
{
    g_autofree char *name = g_strdup_printf("vmon.out.%d", rank->image.rank);
    FILE *file = create(rank->job, name);

    capture_writer_init(&rank->writer, write_to, file);
    capture_write_header(&rank->writer, &rank->header);
    capture_write_image(&rank->writer, &rank->image);
    capture_write_metric(&rank->writer,
                         &(CaptureMetric){0, CAPTURE_EVENT_CPU_TIME, CAPTURE_UNIT_NANOSECONDS,
                                          PERIOD_MICROSECONDS * G_GUINT64_CONSTANT(1000)});
    write_modules(rank);
    write_wait_cause(rank, CAPTURE_WAIT_FILE, "/scratch/dump");
    write_wait_cause(rank, CAPTURE_WAIT_POLL, "");
    guint64 duration = write_samples(rank);
    capture_write_end(&rank->writer, duration, 0);
    fclose(file);
    return duration;
}

static void flush_text(Buffer *text, FILE *file)
{
    write_to(file, text->bytes, text->length);
    buffer_clear(text);
}

static void write_procmon(const Rank *rank, guint64 duration)
{
    static char storage[PROCMON_MAX_BLOCK_SIZE];
    Buffer text = BUFFER_OVER(storage);
    procmon_add_file_name(&text, &rank->header);
    FILE *file = create(rank->job, buffer_as_text(&text));

    buffer_clear(&text);
    procmon_add_introduction(&text);
    procmon_add_process(&text, &rank->header, &rank->image);
    procmon_add_column_names(&text);

    ProcmonRow last = {0};
    guint64 count = 0;
    for (guint64 time = 0; time < duration; time += pacing_reading_pause(time), count++) {
        ProcmonRow row = {{[PROCMON_TIME] = time, [PROCMON_THREADS] = 1}};
        row.values[PROCMON_USER_TIME] =
            time * rank->job->sample_count * PERIOD_MICROSECONDS / duration;
        row.values[PROCMON_MINOR_FAULTS] = time / PERIOD_MICROSECONDS;
        for (ProcmonColumn column = PROCMON_VIRTUAL; column <= PROCMON_ANONYMOUS; column++)
            row.values[column] = RESIDENT_KIB + g_rand_int_range(rank->job->random, 0, 1000);

        if (pacing_deserves_row(&last, &row, time, false)) {
            procmon_add_row(&text, &row);
            flush_text(&text, file);
            last = row;
        }
    }
    procmon_add_summary(&text, count, &last);
    procmon_add_exit_status(&text, 0);
    flush_text(&text, file);
    fclose(file);
}

static void write_rank(const Job *job, int number)
{
    g_autofree Rank *rank = g_new0(Rank, 1);
    g_autofree guint32 *frames = g_new0(guint32, job->code->stacks->len);
    rank->job = job;
    rank->frames = frames;
    rank->image = (CaptureImage){0, number, "/bin/solver", "solver", sizeof "solver"};
    rank->header = (CaptureHeader){.run_id = 1,
                                   .pid = FIRST_PID + number % RANKS_PER_HOST,
                                   .start_unix_ns = g_rand_int_range(job->random, 1000, 100000000)};
    g_snprintf(rank->header.host, sizeof rank->header.host, "node%d", number / RANKS_PER_HOST);
    write_procmon(rank, write_capture(rank));
}

static GArray *pool_of(const Profile *profile)
{
    GArray *pool = g_array_new(FALSE, FALSE, sizeof(StackId));
    const Thread *thread = profile_process(profile, 0)->threads->pdata[0];

    for (guint i = 0; i < thread->series->len; i++) {
        const Series *series = thread->series->pdata[i];
        for (guint j = 0; j < series_length(series) && metric_means(series->metric, MEANING_CPU);
             j++)
            g_array_append_vals(pool, &(StackId){series_sample(series, j).stack}, 1);
    }
    return pool;
}

int main(int argc, char **argv)
{
    enum {
        RECORDING = 1,
        FOLDER,
        RANKS,
        SAMPLES,
        ARGUMENT_COUNT
    };
    g_assert_cmpint(argc, ==, ARGUMENT_COUNT);

    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile =
        load_profile((const char *[]){argv[RECORDING], NULL}, NULL, &error);
    g_assert_no_error(error);
    g_assert_no_errno(g_mkdir_with_parents(argv[FOLDER], 0777));

    g_autoptr(GArray) pool = pool_of(profile);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Job job = {profile->code, pool, argv[FOLDER], g_ascii_strtoull(argv[SAMPLES], NULL, 10),
               random};
    for (int rank = 0; rank < g_ascii_strtoll(argv[RANKS], NULL, 10); rank++)
        write_rank(&job, rank);
    return EXIT_SUCCESS;
}
