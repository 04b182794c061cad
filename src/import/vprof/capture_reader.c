#include "import/vprof/capture_reader.h"

#include "format/checksum.h"
#include "format/header.h"
#include "import/vprof/capture_notices.h"
#include "import/vprof/capture_records.h"
#include "import/vprof/capture_waits.h"
#include "model/error.h"

#include <glib/gi18n.h>

enum {
    FIRST_MINOR_VERSION_WITH_CHECKSUMS = 2,
};

static gboolean recognises(const Input *head)
{
    gsize size = MIN(head->size, CAPTURE_MAGIC_SIZE);
    return size > 0 && (memcmp(head->bytes, CAPTURE_MAGIC, size) == 0 ||
                        memcmp(head->bytes, CAPTURE_FLOW_MAGIC, size) == 0);
}

static gboolean read_header(const Input *input, CaptureHeader *header, GError **error)
{
    if (!capture_header_decode(input->bytes, input->size, header))
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file is cut off inside its header"),
                          input->path);
    if (header->major_version > CAPTURE_MAJOR_VERSION)
        return format_refuse_newer(input, header->major_version, CAPTURE_MAJOR_VERSION, error);
    if (header->major_version == 0 || header->size < CAPTURE_HEADER_SIZE ||
        header->size > input->size)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file's header is damaged"),
                          input->path);
    if (header->size == input->size)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file is cut off after its header"),
                          input->path);
    return TRUE;
}

CheckedBlocks capture_verify(const Input *input, const CaptureHeader *header)
{
    gboolean is_older = header->minor_version < FIRST_MINOR_VERSION_WITH_CHECKSUMS;
    return checked_blocks_verify(input, header->size,
                                 is_older ? CHECKSUMS_OPTIONAL : CHECKSUMS_BY_IMAGE);
}

static Process *add_process(Profile *profile, const CaptureHeader *header)
{
    ProcessKey key = {header->host, header->pid, header->start_boot_ns / 1000};
    Process *process = profile_add_process(profile, &key);
    process->parent_pid = header->parent_pid;
    process->run_id = header->run_id;

    /* After an exec the date is worked out anew, and can differ by a microsecond. The order in
     * which the files are read must not matter. */
    if (!header->is_flow || !process->has_capture)
        process->start_unix = (gint64)(header->start_unix_ns / 1000);
    return process;
}

/* FALSE, with a warning, if the records do not reach to the end of the file. */
static gboolean read_records(const Input *input, gsize start, CheckedBlocks blocks,
                             CaptureState *state)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    Fields file = {bytes + start, bytes + blocks.size};

    while (fields_remain(&file)) {
        gsize offset = file.next - bytes;
        guint64 type = fields_number(&file);
        Fields record = fields_block(&file);

        if (file.failed ||
            (type != CHECKSUM_RECORD && !capture_state_apply(state, type, &record))) {
            format_warn_of_damage(input, state->profile, offset);
            return FALSE;
        }
    }
    return checked_blocks_report(blocks, input, state->profile);
}

static void explain_early_end(const Input *input, const CaptureState *state)
{
    if (state->next_program != NULL)
        profile_warn(state->profile, "unprofiled",
                     _("%s: process %u called exec to run %s, which was not recorded: it is linked "
                       "statically, is setuid, or was started without LD_PRELOAD"),
                     input->path, state->process->key.pid, state->next_program);
    else
        format_warn_of_missing_end(input, state->profile, state->process);
}

static void list_unprofiled_children(const Input *input, const CaptureState *state)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < state->unprofiled_children->len; i++) {
        char *program = g_ptr_array_index(state->unprofiled_children, i);
        if (g_hash_table_add(listed, program))
            profile_warn(state->profile, "unprofiled",
                         _("%s: process %u started %s without LD_PRELOAD, so that program was not "
                           "recorded"),
                         input->path, state->process->key.pid, program);
    }
}

static gboolean read_capture(const Input *input, Profile *profile, GError **error)
{
    CaptureHeader header;
    if (!read_header(input, &header, error))
        return FALSE;

    /* The first checksum covers the header, without which nothing has a meaning. */
    CheckedBlocks blocks = capture_verify(input, &header);
    if (blocks.state == BLOCKS_DAMAGED && blocks.size == header.size)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file is damaged at its beginning"),
                          input->path);

    Process *process = add_process(profile, &header);
    gboolean *is_read = header.is_flow ? &process->has_flow_file : &process->has_capture;
    if (*is_read)
        return format_refuse_second_copy(input, error);
    *is_read = TRUE;

    g_autoptr(CaptureState) state = capture_state_new(profile, process);
    state->shared_stacks = input->shared_stacks;
    gboolean is_whole = read_records(input, header.size, blocks, state);

    /* The program that follows an exec need not have traced calls. */
    if (header.is_flow && state->next_program != NULL)
        state->has_ended = TRUE;
    if (is_whole && !state->has_ended)
        explain_early_end(input, state);
    list_unprofiled_children(input, state);
    capture_drop_unwanted(state, header.is_flow);
    if (!header.is_flow)
        capture_finish_waits(state);
    for (SeriesWalk walk = {process}; series_walk_next(&walk);)
        series_trim(walk.series);

    if (!header.is_flow || !process->has_capture)
        process->is_complete = state->has_ended;
    return TRUE;
}

const Format capture_format = {recognises, read_capture};
