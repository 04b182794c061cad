/* large-run RECORDING FOLDER RANKS SAMPLES: writes the files of a large job with the collector's
 * own writers. Each sample's stack is drawn from a real recording, and its time is jittered. */

#include "format/pacing.h"
#include "format/procmon_writer.h"
#include "format/writer.h"
#include "load/load.h"

#include <stdio.h>

enum {
    PERIOD_MICROSECONDS = 4000,
    RANKS_PER_HOST = 64,
    FIRST_PID = 1000,
    RESIDENT_KIB = 500000,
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

        if (sample.time >= next_flush || i == job->sample_count) {
            guint64 used = (guint64)i * PERIOD_MICROSECONDS;
            capture_write_thread(&rank->writer,
                                 &(CaptureThread){sample.tid, sample.time, used, .name = "solver"});
            capture_write_usage(&rank->writer, &(CaptureUsage){sample.time, used});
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
        for (guint j = 0; j < series_length(series); j++)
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
