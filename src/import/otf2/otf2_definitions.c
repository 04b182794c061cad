#include "import/otf2/otf2_definitions.h"

typedef struct {
    gboolean is_self;
    gboolean has_world_ranks; /* Events name its members by these already. */
    guint32 count;
    Address members[];
} Group;

typedef struct {
    OTF2_GroupRef groups[2]; /* Only an intercommunicator has a second. */
} Communicator;

static gpointer look_up(GHashTable *table, guint32 id)
{
    return g_hash_table_lookup(table, GUINT_TO_POINTER(id));
}

static OTF2_CallbackCode define(GHashTable *table, guint32 id, gconstpointer value)
{
    g_hash_table_insert(table, GUINT_TO_POINTER(id), (gpointer)value);
    return OTF2_CALLBACK_SUCCESS;
}

Otf2Definitions *otf2_definitions_new(ImportedTrace *imported)
{
    Otf2Definitions definitions = {
        .imported = imported,
        .ticks_per_second = 1,
        .locations = g_array_new(FALSE, FALSE, sizeof(Otf2Location)),
        .strings = g_hash_table_new(NULL, NULL),
        .hosts = g_hash_table_new(NULL, NULL),
        .processes = g_hash_table_new(NULL, NULL),
        .groups = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .communicators = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .sites = id_map_new(),
        .ranks = id_map_new(),
    };
    return g_memdup2(&definitions, sizeof definitions);
}

void otf2_definitions_free(Otf2Definitions *definitions)
{
    g_array_unref(definitions->locations);
    g_hash_table_unref(definitions->strings);
    g_hash_table_unref(definitions->hosts);
    g_hash_table_unref(definitions->processes);
    g_hash_table_unref(definitions->groups);
    g_hash_table_unref(definitions->communicators);
    id_map_free(definitions->sites);
    id_map_free(definitions->ranks);
    g_free(definitions);
}

const char *otf2_string(const Otf2Definitions *definitions, OTF2_StringRef string)
{
    const char *text = look_up(definitions->strings, string);
    return text != NULL ? text : "";
}

const char *otf2_host_of(const Otf2Definitions *definitions, OTF2_LocationGroupRef process)
{
    const char *host =
        look_up(definitions->hosts, GPOINTER_TO_UINT(look_up(definitions->processes, process)));
    return host != NULL ? host : "";
}

static gboolean group_holds(const Group *group, Address rank)
{
    for (guint32 i = 0; group != NULL && i < group->count; i++) {
        if (group->members[i] == rank)
            return TRUE;
    }
    return FALSE;
}

Address otf2_world_rank(const Otf2Definitions *definitions, OTF2_CommRef communicator, guint32 rank,
                        Address own)
{
    const Communicator *defined = look_up(definitions->communicators, communicator);
    if (defined == NULL || rank > G_MAXINT32)
        return NO_ADDRESS;

    const Group *group = look_up(definitions->groups, defined->groups[0]);
    if (defined->groups[1] != OTF2_UNDEFINED_GROUP && group_holds(group, own))
        group = look_up(definitions->groups, defined->groups[1]);

    if (group == NULL)
        return NO_ADDRESS;
    if (group->is_self)
        return own;
    if (group->has_world_ranks)
        return (Address)rank;
    return rank < group->count ? group->members[rank] : NO_ADDRESS;
}

gboolean otf2_is_shared(const Otf2Definitions *definitions, OTF2_CommRef communicator)
{
    const Communicator *defined = look_up(definitions->communicators, communicator);
    const Group *group = defined != NULL ? look_up(definitions->groups, defined->groups[0]) : NULL;
    return group != NULL && !group->is_self && defined->groups[1] == OTF2_UNDEFINED_GROUP;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t unix_nanoseconds)
{
    Otf2Definitions *definitions = data;
    definitions->ticks_per_second = (double)MAX(resolution, 1);
    definitions->first_tick = offset;
    if (unix_nanoseconds != OTF2_UNDEFINED_TIMESTAMP)
        definitions->imported->origin_unix = (gint64)(unix_nanoseconds / 1000);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef self, const char *text)
{
    Otf2Definitions *definitions = data;
    return define(definitions->strings, self,
                  strings_text(definitions->imported->trace->strings, text));
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef self, OTF2_StringRef name,
                                 OTF2_StringRef class, OTF2_SystemTreeNodeRef parent)
{
    Otf2Definitions *definitions = data;
    return define(definitions->hosts, self, otf2_string(definitions, name));
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef self, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    return define(((Otf2Definitions *)data)->processes, self, GUINT_TO_POINTER(node));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef self, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t event_count,
                                     OTF2_LocationGroupRef process)
{
    Otf2Location location = {self, process, event_count};
    if (type == OTF2_LOCATION_TYPE_CPU_THREAD)
        g_array_append_val(((Otf2Definitions *)data)->locations, location);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef self, OTF2_StringRef name,
                                   OTF2_StringRef canonical_name, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    Otf2Definitions *definitions = data;
    TraceSite site = {otf2_string(definitions, name), FALSE, NO_ID, NO_ID};

    /* Archives that were converted from other formats name no paradigm. */
    site.is_region = paradigm != OTF2_PARADIGM_MPI && !g_str_has_prefix(site.name, "MPI_");
    if (site.is_region && *otf2_string(definitions, file) != '\0') {
        site.file = otf2_string(definitions, file);
        site.line = first_line;
    }
    id_map_set(definitions->sites, self, trace_add_site(definitions->imported->trace, &site));
    return OTF2_CALLBACK_SUCCESS;
}

/* One group lists the locations in the order of their world ranks; the others list such ranks. */
static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef self, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    Otf2Definitions *definitions = data;
    if (paradigm != OTF2_PARADIGM_MPI)
        return OTF2_CALLBACK_SUCCESS;

    Group *group = g_malloc(sizeof *group + count * sizeof(Address));
    group->is_self = type == OTF2_GROUP_TYPE_COMM_SELF;
    group->has_world_ranks =
        type == OTF2_GROUP_TYPE_COMM_LOCATIONS || (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS);
    group->count = count;
    for (uint32_t i = 0; i < count; i++) {
        group->members[i] = (Address)members[i];
        if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
            id_map_set(definitions->ranks, members[i], i);
    }
    return define(definitions->groups, self, group);
}

static OTF2_CallbackCode on_intercommunicator(void *data, OTF2_CommRef self, OTF2_StringRef name,
                                              OTF2_GroupRef first, OTF2_GroupRef second,
                                              OTF2_CommRef common, OTF2_CommFlag flags)
{
    Communicator communicator = {{first, second}};
    return define(((Otf2Definitions *)data)->communicators, self,
                  g_memdup2(&communicator, sizeof communicator));
}

static OTF2_CallbackCode on_communicator(void *data, OTF2_CommRef self, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    return on_intercommunicator(data, self, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

OTF2_ErrorCode otf2_definitions_read(Otf2Definitions *definitions, OTF2_Reader *reader)
{
    OTF2_GlobalDefReader *source = OTF2_Reader_GetGlobalDefReader(reader);
    if (source == NULL)
        return OTF2_ERROR_FILE_CAN_NOT_OPEN;

    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercommunicator);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, callbacks, definitions);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

    uint64_t count = 0;
    return OTF2_Reader_ReadAllGlobalDefinitions(reader, source, &count);
}
