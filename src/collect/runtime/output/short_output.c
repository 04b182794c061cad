#include "collect/runtime/output/short_output.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/folder.h"
#include "collect/runtime/system/kernel.h"
#include "format/run_layout.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LONGEST_LIFE = 100000, /* Microseconds. */

    /* Until the folder has so many, each process gets its own files, which are simpler to use. */
    MANY_FILES = 32,
    MOST_NAMES_TO_COUNT = 1024,

    FIRST_WINDOW_SIZE = 32 * 1024,
};

typedef struct {
    bool is_forbidden;
    bool is_open;
    bool has_failed; /* Nothing may follow an entry that is missing. */
    bool is_in_use;
    int open_error;
    bool has_moved;
    uint64_t opened_boot_ns;
} State;

/* The end of the shared file, in memory. */
typedef struct {
    char *bytes;
    size_t size;
    uint64_t offset;
} Window;

typedef struct {
    unsigned names;
    unsigned recorded_files;
} Count;

static State state;
static LARGE_VARIABLE OutputFile shared;

void short_output_reset(void)
{
    state = (State){0};
}

void short_output_forbid(void)
{
    state.is_forbidden = true;
}

static bool count_name(const char *name, void *data)
{
    Count *count = data;
    count->recorded_files += run_is_recorded_file(name);
    return count->recorded_files < MANY_FILES && ++count->names < MOST_NAMES_TO_COUNT;
}

static bool folder_has_many_files(void)
{
    Count count = {0};
    return !folder_visit(settings()->folder, count_name, &count);
}

static bool open_shared(bool may_create)
{
    if (state.is_open || identity()->process.run_id == 0)
        return state.is_open;

    char storage[NAME_MAX];
    Buffer name = BUFFER_OVER(storage);
    short_file_add_name(&name, identity()->process.host);
    output_file_init(&shared);

    int error = output_file_open_existing(&shared, buffer_as_text(&name));
    if (error == ENOENT && may_create && folder_has_many_files())
        error = output_file_create(&shared, buffer_as_text(&name));
    if (error == EEXIST)
        error = output_file_open_existing(&shared, buffer_as_text(&name));

    state.opened_boot_ns = kernel_clock_ns(CLOCK_BOOTTIME);
    state.is_open = error == 0 && shared.opened.is_plain;
    state.open_error = error != 0 ? error : ELOOP;
    if (!state.is_open)
        output_file_close(&shared);
    return state.is_open;
}

/* The others' entries would count against it. */
static bool has_size_limit(void)
{
    return kernel_limit(RLIMIT_FSIZE) != UINT64_MAX;
}

bool short_output_begin(void)
{
    state.is_in_use = !state.is_forbidden && !has_size_limit() && open_shared(true);
    return state.is_in_use;
}

bool short_output_is_in_use(void)
{
    return state.is_in_use;
}

bool short_output_is_outgrown(const WriterPass *pass)
{
    if (!state.is_in_use || state.has_failed)
        return false;

    /* After a pause, the process may be another user's, and unable to open the shared file. */
    return pass->kind == PASS_PAUSE || has_size_limit() ||
           (pass->kind == PASS_PERIODIC && pass->time >= LONGEST_LIFE);
}

/* Others append at the same time, so an entry must go out in one write. */
static void add_entry(ShortEntry entry)
{
    entry.seen_boot_ns = state.opened_boot_ns;
    entry.seen_size = shared.opened.size;
    if (buffer_room(&shared.pending) < SHORT_ENTRY_HEAD_SIZE + entry.size)
        output_file_flush(&shared);
    short_entry_encode(&entry, &shared.pending);
}

void short_output_add(ShortPart part, const void *bytes, size_t size)
{
    _Static_assert(SHORT_ENTRY_HEAD_SIZE + SHORT_ENTRY_MOST_BYTES <= OUTPUT_FILE_BUFFER_SIZE, "");
    if (!state.has_failed && !open_shared(false)) {
        output_file_fail(&shared, state.open_error);
        state.has_failed = true;
    }
    if (state.has_failed)
        return;

    const CaptureHeader *own = &identity()->process;
    add_entry((ShortEntry){.part = part,
                           .pid = own->pid,
                           .start_boot_ns = own->start_boot_ns,
                           .bytes = bytes,
                           .size = size});
}

void short_output_add_for_child(uint32_t pid, const void *bytes, size_t size)
{
    if (!has_size_limit() && open_shared(false))
        add_entry(
            (ShortEntry){.part = SHORT_PART_SIGNAL, .pid = pid, .bytes = bytes, .size = size});
}

void short_output_end_pass(const WriterPass *pass)
{
    if (!state.is_open)
        return;

    output_file_flush(&shared);
    state.has_failed |= shared.failed;
    if (!state.is_in_use || pass->kind != PASS_PERIODIC) {
        output_file_close(&shared);
        state.is_open = false;
    }
}

static void window_free(const Window *window)
{
    if (window->bytes != NULL)
        KERNEL_CALL(SYS_munmap, (long)window->bytes, (long)window->size);
}

/* Without bytes on failure. Not mapped from the file, whose shrinking would kill the program. */
static Window window_read(uint64_t file_size, uint64_t wanted_size)
{
    Window window = {.size = wanted_size < file_size ? wanted_size : file_size};
    window.offset = file_size - window.size;

    long address = KERNEL_CALL(SYS_mmap, 0, (long)window.size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address < 0)
        return (Window){0};
    window.bytes = (char *)address;
    kernel_read_at(shared.descriptor, window.bytes, window.size, (off_t)window.offset);
    return window;
}

static bool holds_all_own_entries(const Window *window)
{
    const char *next = window->bytes;
    for (ShortEntry entry; short_entry_take(&next, window->bytes + window->size, &entry);) {
        if (entry.seen_boot_ns < identity()->process.start_boot_ns &&
            entry.seen_size >= window->offset)
            return true;
    }
    return window->offset == 0;
}

static Window read_own_entries(void)
{
    if (!open_shared(false))
        return (Window){0};

    output_file_flush(&shared);
    long file_size = KERNEL_CALL(SYS_lseek, shared.descriptor, 0, SEEK_END);
    for (uint64_t size = FIRST_WINDOW_SIZE; file_size > 0; size *= 4) {
        Window window = window_read((uint64_t)file_size, size);
        if (window.bytes == NULL || holds_all_own_entries(&window))
            return window;
        window_free(&window);
    }
    return (Window){0};
}

/* `once` is SHORT_PART_NONE for a file that has that part already. False if there is nothing. */
static bool copy_parts(OutputFile *file, ShortPart once, ShortPart rest)
{
    const CaptureHeader *own = &identity()->process;
    Window window = read_own_entries();
    if (window.bytes == NULL)
        return false;

    bool has_copied = false;
    const char *next = window.bytes;
    for (ShortEntry entry; short_entry_take(&next, window.bytes + window.size, &entry);) {
        if (entry.pid != own->pid || entry.start_boot_ns != own->start_boot_ns ||
            (entry.part != once && entry.part != rest))
            continue;
        if (entry.part == once)
            once = SHORT_PART_NONE;
        output_file_write(file, entry.bytes, entry.size);
        has_copied = true;
    }
    window_free(&window);
    output_file_flush(file);
    return has_copied;
}

bool short_output_move_capture(OutputFile *file, bool is_new)
{
    state.is_in_use = false;
    state.has_moved =
        !state.has_failed &&
        copy_parts(file, is_new ? SHORT_PART_CAPTURE_HEADER : SHORT_PART_NONE, SHORT_PART_CAPTURE);
    if (state.has_moved && !file->failed && !has_size_limit())
        short_output_add(SHORT_PART_MOVED, NULL, 0);
    return state.has_moved;
}

bool short_output_has_moved(void)
{
    return state.has_moved;
}

void short_output_move_procmon(OutputFile *file, bool is_new)
{
    copy_parts(file, is_new ? SHORT_PART_PROCMON_COLUMNS : SHORT_PART_NONE, SHORT_PART_PROCMON);
}
