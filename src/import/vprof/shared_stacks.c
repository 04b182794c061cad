#include "import/vprof/shared_stacks.h"

#include "format/format.h"
#include "import/vprof/fields_writer.h"

enum {
    /* When and where a module was loaded, in which processes differ. */
    PLACEMENT_FIELDS = 4,

    FIRST_SLOT_COUNT = 1024,
};

typedef struct {
    guint64 address;
    guint32 module;
    guint32 parent;
    guint32 id; /* CAPTURE_NO_FRAME in a free slot. */
    guint32 hash;
} Slot;

struct SharedStacks {
    GByteArray *module_records;
    GHashTable *module_ids; /* By the GBytes of a record without its id. */
    GByteArray *frames;
    guint32 frame_count;
    Slot *slots;
    gsize slot_count; /* A power of two, and at least twice the frames. */
};

SharedStacks *shared_stacks_new(void)
{
    SharedStacks *stacks = g_new0(SharedStacks, 1);
    stacks->module_records = g_byte_array_new();
    stacks->module_ids =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    stacks->frames = g_byte_array_new();
    stacks->slots = g_new0(Slot, FIRST_SLOT_COUNT);
    stacks->slot_count = FIRST_SLOT_COUNT;
    fields_put_number(stacks->frames, CAPTURE_FIRST_FRAME);
    return stacks;
}

/* NULL if the record makes no sense. */
static GBytes *without_placement(Fields record)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint64 flags = fields_number(&record);
    fields_put_number(bytes, flags);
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
    if (flags & CAPTURE_MODULE_IS_ROUTINE) {
        fields_block(&record);
        fields_number32(&record);
    }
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

    id = CAPTURE_FIRST_MODULE + g_hash_table_size(stacks->module_ids);
    g_autoptr(GByteArray) fields = g_byte_array_new();
    fields_put_number(fields, id);
    g_byte_array_append(fields, g_bytes_get_data(key, NULL), g_bytes_get_size(key));
    fields_put_record(stacks->module_records, CAPTURE_RECORD_MODULE, fields);

    g_hash_table_insert(stacks->module_ids, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return id;
}

static Slot *find_slot(const SharedStacks *stacks, const Slot *wanted)
{
    for (gsize index = wanted->hash;; index++) {
        Slot *slot = &stacks->slots[index & (stacks->slot_count - 1)];
        if (slot->id == CAPTURE_NO_FRAME ||
            (slot->address == wanted->address && slot->parent == wanted->parent &&
             slot->module == wanted->module))
            return slot;
    }
}

static void grow(SharedStacks *stacks)
{
    g_autofree Slot *old_slots = stacks->slots;
    gsize old_count = stacks->slot_count;
    stacks->slot_count *= 2;
    stacks->slots = g_new0(Slot, stacks->slot_count);

    for (gsize i = 0; i < old_count; i++) {
        if (old_slots[i].id != CAPTURE_NO_FRAME)
            *find_slot(stacks, &old_slots[i]) = old_slots[i];
    }
}

static guint32 intern(SharedStacks *stacks, Slot wanted)
{
    Slot *slot = find_slot(stacks, &wanted);
    if (slot->id != CAPTURE_NO_FRAME)
        return slot->id;

    wanted.id = CAPTURE_FIRST_FRAME + stacks->frame_count++;
    *slot = wanted;
    fields_put_number(stacks->frames, wanted.id - wanted.parent);
    fields_put_number(stacks->frames, wanted.module);
    fields_put_number(stacks->frames, wanted.address);
    if (stacks->frame_count > stacks->slot_count / 2)
        grow(stacks);
    return wanted.id;
}

/* The table is too large for the cache. So a frame's hash comes from its parent's hash and not its
 * parent's id: then all are known before the first look-up, and their slots are fetched at once. */
void shared_stacks_add_frames(SharedStacks *stacks, GArray *frames, guint first)
{
    static const guint64 scatter = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    FileFrame *frame = (FileFrame *)frames->data;

    for (guint i = first; i < frames->len; i++) {
        guint64 above = (guint64)frame[frame[i].parent].hash << 32 | frame[i].module;
        guint64 mixed = (frame[i].address * scatter ^ above) * scatter;
        frame[i].hash = ((mixed ^ mixed >> 32) * scatter >> 32) + 1;
        __builtin_prefetch(&stacks->slots[frame[i].hash & (stacks->slot_count - 1)]);
    }
    for (guint i = first; i < frames->len; i++)
        frame[i].shared_id =
            intern(stacks, (Slot){frame[i].address, frame[i].module,
                                  frame[frame[i].parent].shared_id, .hash = frame[i].hash});
}

GByteArray *shared_stacks_finish(SharedStacks *stacks)
{
    GByteArray *records = stacks->module_records;
    fields_put_record(records, CAPTURE_RECORD_FRAMES, stacks->frames);

    g_byte_array_unref(stacks->frames);
    g_hash_table_unref(stacks->module_ids);
    g_free(stacks->slots);
    g_free(stacks);
    return records;
}
