#include "formats/shared_stacks.h"

#include "capture/format.h"
#include "formats/fields_writer.h"
#include "model/id_map.h"

enum {
    /* When and where a module was loaded, in which processes differ. */
    PLACEMENT_FIELDS = 4,
};

struct SharedStacks {
    GByteArray *module_records;
    GByteArray *frames;
    guint32 frame_count;
    guint32 location_count;
    GHashTable *module_ids;  /* By the GBytes of a record without its id. */
    GPtrArray *location_ids; /* An IdMap by address for each module id. */
    IdMap *frame_ids;
};

SharedStacks *shared_stacks_new(void)
{
    SharedStacks *stacks = g_new0(SharedStacks, 1);
    stacks->module_records = g_byte_array_new();
    stacks->frames = g_byte_array_new();
    stacks->module_ids =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    stacks->location_ids = g_ptr_array_new_with_free_func((GDestroyNotify)id_map_free);
    stacks->frame_ids = id_map_new();

    while (stacks->location_ids->len < CAPTURE_FIRST_MODULE)
        g_ptr_array_add(stacks->location_ids, id_map_new());
    fields_put_number(stacks->frames, CAPTURE_FIRST_FRAME);
    return stacks;
}

/* NULL if the record makes no sense. */
static GBytes *without_placement(Fields record)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    fields_put_number(bytes, fields_number(&record));
    for (int i = 0; i < PLACEMENT_FIELDS; i++) {
        fields_number(&record);
        fields_put_number(bytes, 0);
    }
    g_byte_array_append(bytes, record.next, record.end - record.next);

    /* Its size, date, path and build id must be there. */
    fields_number(&record);
    fields_number(&record);
    fields_block(&record);
    fields_block(&record);
    return record.failed ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

guint32 shared_stacks_add_module(SharedStacks *stacks, Fields record)
{
    g_autoptr(GBytes) key = without_placement(record);
    if (key == NULL)
        return NO_SHARED_MODULE;

    guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(stacks->module_ids, key));
    if (id != 0)
        return id;

    id = stacks->location_ids->len;
    g_autoptr(GByteArray) fields = g_byte_array_new();
    fields_put_number(fields, id);
    g_byte_array_append(fields, g_bytes_get_data(key, NULL), g_bytes_get_size(key));
    fields_put_record(stacks->module_records, CAPTURE_RECORD_MODULE, fields);

    g_ptr_array_add(stacks->location_ids, id_map_new());
    g_hash_table_insert(stacks->module_ids, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return id;
}

guint32 shared_stacks_add_frame(SharedStacks *stacks, guint32 parent, guint32 module,
                                guint64 address)
{
    IdMap *locations = g_ptr_array_index(stacks->location_ids, module);
    guint32 location = id_map_get(locations, address);
    if (location == NO_ID) {
        location = stacks->location_count++;
        id_map_set(locations, address, location);
    }

    guint32 id = id_map_get(stacks->frame_ids, id_pair(parent, location));
    if (id == NO_ID) {
        id = CAPTURE_FIRST_FRAME + stacks->frame_count++;
        id_map_set(stacks->frame_ids, id_pair(parent, location), id);
        fields_put_number(stacks->frames, id - parent);
        fields_put_number(stacks->frames, module);
        fields_put_number(stacks->frames, address);
    }
    return id;
}

GByteArray *shared_stacks_finish(SharedStacks *stacks)
{
    GByteArray *records = stacks->module_records;
    fields_put_record(records, CAPTURE_RECORD_FRAMES, stacks->frames);

    g_byte_array_unref(stacks->frames);
    g_hash_table_unref(stacks->module_ids);
    g_ptr_array_unref(stacks->location_ids);
    id_map_free(stacks->frame_ids);
    g_free(stacks);
    return records;
}
