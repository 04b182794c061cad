#include "import/procmon/procmon_reader.h"
#include "import/procmon/procmon_thinning.h"
#include "import/vprof/bundle.h"
#include "import/vprof/capture_condenser.h"
#include "import/vprof/capture_reader.h"
#include "import/vprof/checked_blocks.h"
#include "import/vprof/fields.h"
#include "import/vprof/fields_writer.h"

struct Bundle {
    Detail detail;
    SharedStacks *stacks;
    GByteArray *files;
    gboolean has_summed;
    gboolean has_thinned;
};

Bundle *bundle_new(Detail detail)
{
    Bundle *bundle = g_new(Bundle, 1);
    *bundle = (Bundle){detail, shared_stacks_new(), g_byte_array_new()};
    return bundle;
}

/* NULL to keep the file as it is. A damaged one stays so, for its reader to say what is wrong. */
static GByteArray *condense(Bundle *bundle, const Format *format, const Input *input)
{
    if (format == &capture_format)
        return capture_condense(input, bundle->stacks, bundle->detail.samples, &bundle->has_summed);
    if (format != &procmon_format || bundle->detail.readings == 1)
        return NULL;

    GByteArray *thinned = procmon_thin(input, bundle->detail.readings);
    bundle->has_thinned |= thinned != NULL && thinned->len < input->size;
    return thinned;
}

void bundle_add(Bundle *bundle, const Format *format, const Input *input)
{
    g_autoptr(GByteArray) condensed = condense(bundle, format, input);
    g_autoptr(GByteArray) record = g_byte_array_new();

    fields_put_text(record, input->path);
    if (condensed != NULL)
        fields_put_block(record, condensed->data, condensed->len);
    else
        fields_put_block(record, input->bytes, input->size);
    fields_put_record(bundle->files, BUNDLE_RECORD_FILE, record);
}

GByteArray *bundle_finish(Bundle *bundle)
{
    g_autoptr(GByteArray) head = g_byte_array_new();
    g_autoptr(GByteArray) stacks = shared_stacks_finish(bundle->stacks);
    g_autoptr(GByteArray) condensed = g_byte_array_new();

    fields_put_number(condensed, bundle->has_summed);
    fields_put_number(condensed, bundle->has_thinned);
    fields_put_record(head, BUNDLE_RECORD_CONDENSED, condensed);
    fields_put_record(head, BUNDLE_RECORD_STACKS, stacks);

    /* In place, since fresh pages would cost more than moving the files. */
    GByteArray *records = g_byte_array_prepend(bundle->files, head->data, head->len);
    g_free(bundle);
    return records;
}

GByteArray *merged_file_start(void)
{
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)MERGED_MAGIC, MERGED_MAGIC_SIZE);
    fields_put_number(bytes, MERGED_VERSION);
    checked_blocks_make_first(bytes, bytes->len);
    return bytes;
}

/* A block for each record, so that damage does not cost the files before it. */
GByteArray *merged_file_bundle(const GByteArray *records)
{
    GByteArray *bytes = g_byte_array_new();
    Fields rest = {records->data, records->data + records->len};

    while (fields_remain(&rest)) {
        const guint8 *record = rest.next;
        fields_number(&rest);
        fields_block(&rest);
        checked_blocks_add(bytes, record, rest.next - record);
    }
    return bytes;
}

static GByteArray *block_of_text(BundleRecordType type, const char *text)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, type);
    fields_put_text(record, text);
    return merged_file_bundle(record);
}

GByteArray *merged_file_left_out(const char *warning)
{
    return block_of_text(BUNDLE_RECORD_LEFT_OUT, warning);
}

GByteArray *merged_file_end(void)
{
    return block_of_text(BUNDLE_RECORD_END, "");
}
