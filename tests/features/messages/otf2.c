/* OTF2: archives of Score-P's, and one that is written here with what those lack. */

#include "features/messages/traces.h"

#include <otf2/otf2.h>

enum {
    RANKS = 3,
    FIRST_TICK = 1000,
    TICKS_PER_SECOND = 1000,
};

/* Each is also the id of its name. */
typedef enum {
    SOLVE,
    ISEND,
    IRECV,
    WAIT,
    BARRIER,
    REGION_COUNT,
} Region;

enum {
    WORLD,
    REVERSED,
};

static void test_score_p_archives(void)
{
    static const struct {
        const char *name;
        guint records;
    } archives[] = {{"otf2/ping-pong-otf2", 120},
                    {"otf2/ping-pong-otf2-papi/traces.otf2", 120 + 84}};

    for (gsize i = 0; i < G_N_ELEMENTS(archives); i++) {
        g_autofree char *path = outside_data(archives[i].name);
        if (path == NULL)
            return;

        g_autofree char *quoted = g_shell_quote(path);
        g_autoptr(Report) report = report_of(quoted);
        assert_pairs(report, "0>1 8 4177920, 1>0 8 4177920");
        report_assert_no_warnings(report);
        g_assert_cmpuint(report_trace_number(report, "records"), ==, archives[i].records);

        /* Of the 42 entries, two are of main. */
        g_assert_cmpuint(report_trace_number(report, "calls"), ==, 40);
        g_autofree char *regions =
            shell_output("cprof --view gantt --user-regions --format csv %s", quoted);
        assert_contains(regions, "ping-pong.c:5,2,");
        shell_ok(
            "cprof --format sddf %s > once.sddf && cprof --format sddf once.sddf | cmp - once.sddf",
            quoted);
    }
}

static OTF2_FlushType on_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                               void *caller, bool is_final)
{
    return OTF2_FLUSH;
}

/* World rank 0 sends to 2 at 0.3 s, in a communicator that counts backwards. Rank 2 has waited
 * since 0.1 s. Rank 1 comes to the barrier 0.2 s after the others. */
static guint64 write_events(OTF2_EvtWriter *writer, int rank)
{
#define AT(milliseconds) writer, NULL, FIRST_TICK + (milliseconds)
    OTF2_EvtWriter_Enter(AT(0), SOLVE);
    if (rank == 0) {
        OTF2_EvtWriter_Enter(AT(300), ISEND);
        OTF2_EvtWriter_MpiIsend(AT(300), 0, REVERSED, 7, 64, 1);
        OTF2_EvtWriter_Leave(AT(301), ISEND);
        OTF2_EvtWriter_Enter(AT(302), WAIT);
        OTF2_EvtWriter_MpiIsendComplete(AT(303), 1);
        OTF2_EvtWriter_Leave(AT(303), WAIT);
    } else if (rank == 2) {
        OTF2_EvtWriter_Enter(AT(10), IRECV);
        OTF2_EvtWriter_MpiIrecvRequest(AT(10), 5);
        OTF2_EvtWriter_Leave(AT(11), IRECV);
        OTF2_EvtWriter_Enter(AT(100), WAIT);
        OTF2_EvtWriter_MpiIrecv(AT(310), 2, REVERSED, 7, 64, 5);
        OTF2_EvtWriter_Leave(AT(310), WAIT);
    }
    OTF2_EvtWriter_Enter(AT(rank == 1 ? 600 : 400), BARRIER);
    OTF2_EvtWriter_MpiCollectiveEnd(AT(601), OTF2_COLLECTIVE_OP_BARRIER, WORLD,
                                    OTF2_UNDEFINED_UINT32, 0, 0);
    OTF2_EvtWriter_Leave(AT(601), BARRIER);
    OTF2_EvtWriter_Leave(AT(700), SOLVE);
#undef AT

    uint64_t count = 0;
    OTF2_EvtWriter_GetNumberOfEvents(writer, &count);
    return count;
}

static void write_definitions(OTF2_GlobalDefWriter *writer, const guint64 *event_counts)
{
    static const char *const names[] = {"solve",    "MPI_Isend",   "MPI_Irecv",
                                        "MPI_Wait", "MPI_Barrier", ""};
    const OTF2_StringRef empty = REGION_COUNT;

    OTF2_GlobalDefWriter_WriteClockProperties(writer, TICKS_PER_SECOND, FIRST_TICK, 700,
                                              OTF2_UNDEFINED_TIMESTAMP);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        OTF2_GlobalDefWriter_WriteString(writer, i, names[i]);
    for (Region region = 0; region < REGION_COUNT; region++)
        OTF2_GlobalDefWriter_WriteRegion(
            writer, region, region, region, empty, OTF2_REGION_ROLE_FUNCTION,
            region == SOLVE ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI, 0, empty, 0, 0);

    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, empty, empty,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);

    /* A process's number is not its rank, and a thread that only computes comes before the rank's.
     */
    for (int rank = 0; rank < RANKS; rank++) {
        OTF2_LocationGroupRef process = RANKS + rank;
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, process, empty,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, RANKS + rank, empty,
                                           OTF2_LOCATION_TYPE_CPU_THREAD, 0, process);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, empty, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           event_counts[rank], process);
    }

    const uint64_t members[][RANKS] = {[WORLD] = {0, 1, 2}, [REVERSED] = {2, 1, 0}};
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, 0, RANKS, members[WORLD]);
    for (guint i = 0; i < G_N_ELEMENTS(members); i++) {
        OTF2_GlobalDefWriter_WriteGroup(writer, i + 1, empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                        OTF2_PARADIGM_MPI, 0, RANKS, members[i]);
        OTF2_GlobalDefWriter_WriteComm(writer, i, empty, i + 1, OTF2_UNDEFINED_COMM, 0);
    }
}

static void write_archive(void)
{
    static const OTF2_FlushCallbacks flushing = {on_flush};
    OTF2_Archive *archive =
        OTF2_Archive_Open("run", "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);

    guint64 event_counts[RANKS];
    OTF2_Archive_OpenEvtFiles(archive);
    for (int rank = 0; rank < RANKS; rank++) {
        OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, rank);
        event_counts[rank] = write_events(writer, rank);
        OTF2_Archive_CloseEvtWriter(archive, writer);
    }
    OTF2_Archive_CloseEvtFiles(archive);

    OTF2_Archive_OpenDefFiles(archive);
    OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(archive, 1);
    OTF2_DefWriter_WriteClockOffset(local, FIRST_TICK, 0, 0);
    OTF2_DefWriter_WriteClockOffset(local, FIRST_TICK + 1, 0, 0);
    OTF2_Archive_CloseDefWriter(archive, local);
    OTF2_Archive_CloseDefFiles(archive);

    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), event_counts);
    g_assert_cmpint(OTF2_Archive_Close(archive), ==, OTF2_SUCCESS);
}

static void test_requests_communicators_and_collectives(void)
{
    write_archive();
    g_autoptr(Report) report = report_of("run");
    assert_pairs(report, "0>2 1 64");
    report_assert_no_warnings(report);
    assert_near(row_number(report_row(report, "lanes", 2), "idle_seconds"), 0.4, 1e-9);

    g_assert_cmpfloat(row_number(report_finding(report, "collective-wait"), "rank"), ==, 1);
    assert_contains(
        row_text(report_finding(report, "late-sender"), "text"),
        "200 ms (9.5% of the time): they hold up rank 2 in MPI_Wait in solve. The delay "
        "mostly starts with rank 0");
}

static void test_damaged_archives(void)
{
    write_archive();
    shell_ok("truncate --size=60 run/traces/2.evt");
    g_autoptr(Report) report = report_of("run");
    assert_contains(report_warning(report, "damaged"),
                    "traces.otf2: the events of rank 2 cannot all be read");
    assert_contains(report_warning(report, "unmatched-sends"), "1 message");

    g_autoptr(Outcome) outcome = shell("rm run/traces.def && cprof run");
    g_assert_cmpint(outcome->status, ==, 1);
    assert_contains(outcome->errors, "traces.otf2: its definitions");
    g_assert_cmpuint(count_lines(outcome->errors), ==, 1);
}

/* Without them, the rank's clock and ids would be wrong. */
static void test_damaged_local_definitions(void)
{
    write_archive();
    shell_ok("printf '\\377%%.0s' {1..12} | dd of=run/traces/1.def bs=1 seek=19 conv=notrunc");
    g_autoptr(Report) report = report_of("run");
    assert_contains(report_warning(report, "damaged"), "the events of rank 1 cannot all be read");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/otf2/score-p", test_score_p_archives);
    test_add("/otf2/requests", test_requests_communicators_and_collectives);
    test_add("/otf2/damage", test_damaged_archives);
    test_add("/otf2/local-definitions", test_damaged_local_definitions);
    return g_test_run();
}
