#include "import/otf2/otf2_archive.h"

#include "import/otf2/otf2_events.h"

#include <glib/gi18n.h>

/* The library would print a trace of its own source, and the result says enough. */
static OTF2_ErrorCode stay_silent(void *data, const char *file, uint64_t line, const char *function,
                                  OTF2_ErrorCode code, const char *format, va_list arguments)
{
    return code;
}

static const char *describe(OTF2_ErrorCode code)
{
    if (code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK)
        return _("an event has an impossible time, or refers to an unknown region");
    if (code == OTF2_ERROR_END_OF_BUFFER)
        return _("the file is cut off");
    return OTF2_Error_GetDescription(code);
}

/* They map a location's own ids to the archive's, and correct its clock. */
static OTF2_ErrorCode read_local_definitions(OTF2_Reader *reader, OTF2_LocationRef location)
{
    OTF2_DefReader *source = OTF2_Reader_GetDefReader(reader, location);
    if (source == NULL)
        return OTF2_SUCCESS;

    uint64_t count = 0;
    OTF2_ErrorCode result = OTF2_Reader_ReadAllLocalDefinitions(reader, source, &count);
    OTF2_Reader_CloseDefReader(reader, source);
    return result;
}

/* An archive may define a process's threads in any order. The one with the rank has to be first. */
static void put_ranks_before_their_threads(const Otf2Definitions *definitions)
{
    g_autoptr(IdMap) firsts = id_map_new();
    Otf2Location *locations = (Otf2Location *)definitions->locations->data;

    for (guint i = 0; i < definitions->locations->len; i++) {
        Otf2Location location = locations[i];
        guint32 first = id_map_get(firsts, location.process);
        if (first == NO_ID) {
            id_map_set(firsts, location.process, i);
        } else if (id_map_get(definitions->ranks, location.id) != NO_ID) {
            locations[i] = locations[first];
            locations[first] = location;
        }
    }
}

/* NULL if there are too many. `main_threads` has the first task of each process. */
static Task *add_task(const Otf2Definitions *definitions, const Otf2Location *location,
                      GHashTable *main_threads)
{
    Task *main_thread = g_hash_table_lookup(main_threads, GUINT_TO_POINTER(location->process));
    guint32 rank = id_map_get(definitions->ranks, location->id);
    Address address = (Address)MIN(rank != NO_ID ? rank : location->process, G_MAXINT32);

    Task *task = imported_trace_task(definitions->imported, definitions->imported->tasks->len,
                                     main_thread != NULL ? main_thread->address : address, TRUE);
    if (task == NULL)
        return NULL;

    task->main_thread = main_thread;
    task->host = otf2_host_of(definitions, location->process);
    if (main_thread == NULL)
        g_hash_table_insert(main_threads, GUINT_TO_POINTER(location->process), task);
    return task;
}

static void read_locations(const Otf2Definitions *definitions, OTF2_Reader *reader)
{
    ImportedTrace *imported = definitions->imported;
    g_autoptr(GHashTable) main_threads = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < definitions->locations->len; i++)
        OTF2_Reader_SelectLocation(reader,
                                   g_array_index(definitions->locations, Otf2Location, i).id);
    gboolean has_local_definitions = OTF2_Reader_OpenDefFiles(reader) == OTF2_SUCCESS;
    OTF2_Reader_OpenEvtFiles(reader);

    for (guint i = 0; i < definitions->locations->len; i++) {
        const Otf2Location *location = &g_array_index(definitions->locations, Otf2Location, i);
        Task *task = add_task(definitions, location, main_threads);
        if (task == NULL) {
            imported_trace_stop(imported, 0, "%s", _(IMPORTED_TRACE_TOO_MANY_TASKS));
            return;
        }

        gboolean has_calls = FALSE;
        OTF2_ErrorCode result =
            has_local_definitions ? read_local_definitions(reader, location->id) : OTF2_SUCCESS;
        if (result == OTF2_SUCCESS)
            result = otf2_events_read(definitions, reader, location, task, &has_calls);
        if (result != OTF2_SUCCESS)
            imported_trace_stop(imported, 0, _("the events of rank %d cannot all be read: %s"),
                                task->address, describe(result));

        /* A thread that only computes would count as a process that is always busy. */
        if (!has_calls && task->main_thread != NULL)
            g_array_set_size(task->events, 0);
        imported_trace_build_lane(imported, task);
    }
}

void otf2_archive_read(ImportedTrace *imported)
{
    OTF2_Error_RegisterCallback(stay_silent, NULL);
    OTF2_Reader *reader = OTF2_Reader_Open(imported->input->path);
    if (reader == NULL) {
        imported_trace_stop(
            imported, 0,
            _("libotf2 cannot open it: it is damaged, is of a newer version, or its name "
              "does not end in .otf2"));
        return;
    }

    g_autoptr(Otf2Definitions) definitions = otf2_definitions_new(imported);
    OTF2_Reader_SetSerialCollectiveCallbacks(reader);
    OTF2_ErrorCode result = otf2_definitions_read(definitions, reader);
    put_ranks_before_their_threads(definitions);
    if (result == OTF2_SUCCESS)
        read_locations(definitions, reader);
    else
        imported_trace_stop(imported, 0,
                            _("its definitions, in the .def file beside it, cannot be read: %s"),
                            describe(result));
    OTF2_Reader_Close(reader);
}
