/* What an OTF2 archive defines for its events to refer to. */
#pragma once

#include "import/trace/imported_trace.h"

#include <otf2/otf2.h>

typedef struct {
    OTF2_LocationRef id;
    OTF2_LocationGroupRef process;
    guint64 event_count;
} Otf2Location;

typedef struct {
    ImportedTrace *imported;
    double ticks_per_second;
    guint64 first_tick;
    GArray *locations; /* The threads; devices and meters are left out. */

    GHashTable *strings;
    GHashTable *hosts;     /* By system tree node. */
    GHashTable *processes; /* Their system tree nodes. */
    GHashTable *groups;
    GHashTable *communicators;
    IdMap *sites; /* By region. */
    IdMap *ranks; /* By location. */
} Otf2Definitions;

Otf2Definitions *otf2_definitions_new(ImportedTrace *imported);
void otf2_definitions_free(Otf2Definitions *definitions);
OTF2_ErrorCode otf2_definitions_read(Otf2Definitions *definitions, OTF2_Reader *reader);

/* These two give "" for what is not defined. */
const char *otf2_string(const Otf2Definitions *definitions, OTF2_StringRef string);
const char *otf2_host_of(const Otf2Definitions *definitions, OTF2_LocationGroupRef process);

/* The world rank of a communicator's member, as the world rank `own` sees it, or NO_ADDRESS. */
Address otf2_world_rank(const Otf2Definitions *definitions, OTF2_CommRef communicator, guint32 rank,
                        Address own);

/* Whether it has one group, which is not just each process by itself. */
gboolean otf2_is_shared(const Otf2Definitions *definitions, OTF2_CommRef communicator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Otf2Definitions, otf2_definitions_free)
