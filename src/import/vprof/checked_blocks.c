#include "import/vprof/checked_blocks.h"

#include "format/checksum.h"
#include "format/format.h"
#include "import/vprof/fields.h"

/* Moves past the block, unless it is cut off. */
static BlocksState verify_block(Fields *file, Fields record, guint32 sum_before)
{
    guint64 size = fields_number(&record);
    guint64 sum = fields_number(&record);
    if (record.failed || fields_remain(&record))
        return BLOCKS_DAMAGED;
    if (size > (guint64)(file->end - file->next))
        return BLOCKS_CUT_OFF;

    const guint8 *block = file->next;
    file->next += size;
    return checksum_add(sum_before, block, size) == sum ? BLOCKS_INTACT : BLOCKS_DAMAGED;
}

CheckedBlocks checked_blocks_verify(const Input *input, gsize header_size, ChecksumRule rule)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    Fields file = {bytes + header_size, bytes + input->size};
    CheckedBlocks blocks = {BLOCKS_INTACT, input->size};
    gboolean needs_checksum = rule != CHECKSUMS_OPTIONAL;

    while (fields_remain(&file)) {
        gsize offset = file.next - bytes;
        guint64 type = fields_number(&file);
        Fields record = fields_block(&file);
        if (file.failed)
            return (CheckedBlocks){BLOCKS_CUT_OFF, offset};

        /* A process can go on as a program that has an earlier release's collector linked in. */
        if (rule == CHECKSUMS_BY_IMAGE && type == CAPTURE_RECORD_IMAGE)
            needs_checksum = FALSE;

        /* A crash of the file system leaves zeros, so no record has that type. */
        if (type == 0 || (needs_checksum && type != CHECKSUM_RECORD))
            return (CheckedBlocks){BLOCKS_DAMAGED, offset};
        if (type != CHECKSUM_RECORD)
            continue;

        guint32 sum = checksum_add(CHECKSUM_OF_NOTHING, bytes, offset == header_size ? offset : 0);
        BlocksState state = verify_block(&file, record, sum);
        if (state == BLOCKS_DAMAGED)
            return (CheckedBlocks){BLOCKS_DAMAGED, offset};
        if (state == BLOCKS_CUT_OFF)
            blocks.state = BLOCKS_CUT_OFF;
        needs_checksum = state == BLOCKS_INTACT;
    }
    return blocks;
}

gboolean checked_blocks_report(CheckedBlocks blocks, const Input *input, Profile *profile)
{
    if (blocks.state == BLOCKS_CUT_OFF)
        format_warn_of_cut(input, profile);
    if (blocks.state == BLOCKS_DAMAGED)
        format_warn_of_damage(input, profile, blocks.size);
    return blocks.state == BLOCKS_INTACT;
}

static void append_block(GByteArray *file, guint32 sum_before, const void *records, gsize size)
{
    char storage[CHECKSUM_RECORD_MAX_SIZE];
    Buffer record = BUFFER_OVER(storage);
    checksum_write_record(&record, size, checksum_add(sum_before, records, size));
    g_byte_array_append(file, (const guint8 *)record.bytes, record.length);
    g_byte_array_append(file, records, size);
}

void checked_blocks_add(GByteArray *file, const void *records, gsize size)
{
    append_block(file, CHECKSUM_OF_NOTHING, records, size);
}

void checked_blocks_make_first(GByteArray *file, gsize header_size)
{
    gsize size = file->len - header_size;
    g_autofree guint8 *records = g_memdup2(file->data + header_size, size);
    g_byte_array_set_size(file, header_size);
    append_block(file, checksum_add(CHECKSUM_OF_NOTHING, file->data, header_size), records, size);
}
