/* Every kind of MPI call that can block or move data is traced, under each MPI that was found. */

#include "features/messages/traces.h"
#include "support/compile.h"
#include "support/mpi.h"

#define EXACT 1e-9

/* What waits for no other process and no file, and so is not traced. */
#define LOCAL_CALLS                                                                                \
    "(Type|T|Info|Group|Op|Status|Errhandler|Error|Attr|Keyval|Aint|Abi|Pack|Unpack|Grequest)_.*"  \
    "|.*_(c2f|f2c|toint|fromint|errhandler|keyval|attr)"                                           \
    "|(Add|Remove)_error_.*|(Comm|Win)_[gs]et_name|(Comm|Win|File)_get_(info|group)"               \
    "|Comm_(rank|size|group|compare|test_inter|remote_.*|get_parent)"                              \
    "|Cart_(coords|get|map|rank|shift)|Graph_(get|map|neighbors.*)|Dist_graph_neighbors.*"         \
    "|Cartdim_get|Graphdims_get|Dims_create|Topo_test"                                             \
    "|File_get_(amode|atomicity|byte_offset|position|type_extent|view)|Register_datarep"           \
    "|Session_get_.*|Session_set_info|Win_shared_query|Buffer_attach|.*_attach_buffer"             \
    "|Get_(address|count|elements.*|.*version|processor_name|hw_resource_info)|Address"            \
    "|Pack|Unpack|Reduce_local|Alloc_mem|Free_mem|Test_cancelled|Pcontrol|Wtime|Wtick"             \
    "|Initialized|Finalized|Query_thread|Is_thread_main|[A-Z0-9_]+"

/* Set by main(). */
static const char *family;
static const char *launcher;

/* Writes the functions that the libraries export, one a line. */
static void list_exports(const char *libraries, const char *list)
{
    shell_ok("nm -D --defined-only %s | awk '$2 ~ /^[TWi]$/ {print $3}' | sed 's/@.*//' |"
             " sort -u > %s",
             libraries, list);
}

static void build_checkpoint(const char *binding)
{
    shell_ok("mpif90.%s -g -O1 -w -D%s " PROGRAMS "mpi/checkpoint.F90 -o checkpoint", family,
             binding);
}

static void test_the_table_has_what_the_mpi_exports(void)
{
    list_exports(COLLECTOR_FOLDER "/libvmon-mpi.so", "ours");
    build_checkpoint("F08");
    list_exports("$(ldd checkpoint | awk '/libmpi/ {print $3}')", "theirs");
    shell_ok("grep -qx MPI_Send theirs && grep -qx mpi_send_ theirs");

    /* Open MPI has further names, ending in _f and _f08, for its Fortran functions. */
    g_autofree char *missing_in_c =
        shell_output("comm -13 ours theirs | grep -vE '_f(08)?$' | sed -nE 's/^P?MPI_//p' |"
                     " sed -E '/^(" LOCAL_CALLS ")(_c)?$/d'");
    g_assert_cmpstr(missing_in_c, ==, "");

    g_autofree char *missing_in_fortran = shell_output(
        "comm -13 ours theirs | awk 'NR == FNR {traced[tolower($0)]; next} /^mpi_.*[^_]_$/ {"
        " name = $0; sub(/(_cptr|_f08|_f08ts)?(_large)?_$/, \"\", name);"
        " if (name in traced && name != \"mpi_initialized\") print}' ours -");
    g_assert_cmpstr(missing_in_fortran, ==, "");
}

static void test_functions_that_the_mpi_lacks_stay_absent(void)
{
    shell_ok("build() { mpicc.%s -fPIC -Wl,-z,now \"$@\" " PROGRAMS "mpi/optional.c -ldl; };"
             " build -o optional && build -shared -o early.so && cp early.so late.so",
             family);
    g_autofree char *alone = shell_output("%s -np 1 ./optional ./early.so ./late.so", launcher);
    g_autofree char *traced =
        shell_output("%s -np 1 vmon --messages -o run ./optional ./early.so ./late.so", launcher);
    assert_contains(alone, "0");
    assert_contains(alone, "1");
    g_assert_cmpstr(traced, ==, alone);
}

/* As "MPI_Put=12 MPI_Wait=4". */
static void assert_bytes(const char *expected)
{
    g_autofree char *bytes =
        shell_output("cprof --view gantt --format csv run | awk -F, 'NR > 1 && $NF {sum[$1] += $NF}"
                     " END {for (name in sum) print name \"=\" sum[name]}' | sort | xargs");
    g_assert_cmpstr(g_strchomp(bytes), ==, expected);
}

static void test_fortran_passes_its_texts(void)
{
    static const char *const bindings[] = {"HEADER", "MODULE", "F08"};

    for (gsize i = 0; i < G_N_ELEMENTS(bindings); i++) {
        build_checkpoint(bindings[i]);
        g_autofree char *numbers =
            shell_output("rm -rf run the*; %s -np 2 vmon --messages -o run ./checkpoint &&"
                         " od -An -td4 'the checkpoint' | xargs",
                         launcher);
        g_assert_cmpstr(numbers, ==, "0 1\n");
        assert_bytes("MPI_File_write_all=8");

        g_autofree char *calls = shell_output("cprof --view gantt --format csv run | grep"
                                              " checkpoint.F90 | cut -d, -f1 | sort | xargs");
        assert_contains(calls, "MPI_File_close MPI_File_open MPI_File_set_view MPI_File_write_all");
    }
}

static const char *name_of(const Loaded *run, const Call *call)
{
    return trace_site(run->trace, call->site)->name;
}

/* However the ranks were scheduled, a call of rank 1 that is under way when rank 0 arrives has been
 * idle until then, and for rank 0. Returns the calls that rank 0 came late to. */
static char *check_steps(const Loaded *run)
{
    const Lane *late = trace_lane(run->trace, 0);
    const Lane *waiting = trace_lane(run->trace, 1);
    GString *names = g_string_new(NULL);

    for (guint i = 1; i < late->calls->len; i++) {
        const Call *arrival = lane_call(late, i);
        if (strcmp(name_of(run, lane_call(late, i - 1)), "MPI_Barrier") != 0)
            continue;
        g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", name_of(run, arrival));

        /* Rank 1 may also have been held up, or still be starting a request. */
        guint32 index = lane_call_at(waiting, arrival->enter);
        const Call *call = index != NO_ID ? lane_call(waiting, index) : NULL;
        if (call == NULL ||
            g_regex_match_simple("^MPI_(Barrier|Start|I.*|File_i.*)$", name_of(run, call), 0, 0))
            continue;

        g_test_message("%s was idle for %.3f s", name_of(run, call), call_idle_seconds(call));
        g_assert_cmpfloat(call->ready, >=, arrival->enter - EXACT);
        if (call->ready < arrival->enter + EXACT)
            g_assert_cmpuint(call->awaited, ==, 0);
    }
    return g_string_free(names, FALSE);
}

static Report *trace_steps(const char *scenario, const char *late_calls)
{
    shell_ok("%s -np 3 vmon --messages -o run latecomer-%s %s", launcher, family, scenario);
    g_autoptr(Loaded) run = loaded_new("run");
    g_autofree char *names = check_steps(run);
    g_assert_cmpstr(names, ==, late_calls);

    Report *report = report_of("run");
    assert_all_matched(report);
    g_assert_null(report_find(report, "warnings", "kind", "clock-shift"));
    g_assert_null(report_find(report, "warnings", "kind", "clock-drift"));
    return report;
}

static void test_windows(void)
{
    g_autoptr(Report) report =
        trace_steps("windows", "MPI_Win_allocate MPI_Win_fence MPI_Win_post MPI_Win_complete "
                               "MPI_Win_free MPI_Win_allocate_shared");
    assert_pairs(report, "");
    assert_bytes("MPI_Compare_and_swap=12 MPI_Put=12 MPI_Rget_accumulate=48");
}

static void test_files(void)
{
    g_autoptr(Report) report =
        trace_steps("files", "MPI_File_open MPI_File_set_view MPI_File_write_ordered "
                             "MPI_File_iwrite_at_all MPI_File_close");
    assert_pairs(report, "");
    assert_bytes("MPI_Allreduce=12 MPI_File_iwrite_at_all=24 MPI_File_read_at=108 "
                 "MPI_File_write_ordered=12");
}

static void test_neighbours(void)
{
    g_autoptr(Report) report =
        trace_steps("neighbours", "MPI_Ineighbor_alltoallv MPI_Neighbor_alltoall");
    assert_pairs(report, "");
    assert_bytes("MPI_Ineighbor_alltoallv=32 MPI_Neighbor_alltoall=16");

    g_autoptr(Loaded) run = loaded_new("run");
    const Lane *end_of_row = trace_lane(run->trace, 1);
    for (guint i = 0; i < end_of_row->calls->len; i++) {
        const Call *call = lane_call(end_of_row, i);
        if (g_regex_match_simple("^MPI_(Wait|Neighbor)", name_of(run, call), 0, 0))
            g_assert_cmpuint(call->awaited, !=, 2);
    }
}

static void test_persistent_collectives(void)
{
    g_autoptr(Report) report = trace_steps("persistent", "MPI_Start MPI_Start");
    assert_pairs(report, "");
    assert_bytes("MPI_Start=108 MPI_Startall=108");
}

static void test_large_counts(void)
{
    g_autoptr(Report) report = trace_steps("large", "MPI_Send_c MPI_Alltoallv_c");
    assert_pairs(report, "0>1 1 4");
    assert_bytes("MPI_Alltoallv_c=36 MPI_Recv_c=4 MPI_Send_c=4");
}

static void test_exchanges_that_do_not_block(void)
{
    g_autoptr(Report) report = trace_steps("exchanges", "MPI_Isendrecv MPI_Isendrecv");
    assert_pairs(report, "0>1 3 28, 1>2 3 28, 2>0 3 28");
    assert_bytes("MPI_Isendrecv=36 MPI_Sendrecv=96 MPI_Wait=36");
}

static void test_partitions(void)
{
    g_autoptr(Report) report = trace_steps("partitions", "MPI_Pready MPI_Pready");
    assert_pairs(report, "0>1 2 64");
}

static void test_a_session_without_mpi_init(void)
{
    g_autoptr(Report) report = trace_steps("session", "MPI_Send");
    assert_pairs(report, "0>1 1 4");

    g_autoptr(Loaded) run = loaded_new("run");
    double first_started = G_MAXDOUBLE;
    for (LaneId id = 0; id < run->trace->lanes->len; id++)
        first_started = MIN(first_started, lane_call(trace_lane(run->trace, id), 0)->leave);
    assert_near(run->trace->from, first_started, EXACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    family = g_getenv("MPI_FAMILY");

    /* Open MPI would try the network for its windows. */
    launcher = g_strcmp0(family, "openmpi") == 0 ? OPEN_MPI_RUN
                   " --mca mpi_yield_when_idle 1 --mca osc ^ucx"
                                                 : MPICH_RUN;

    test_add("/coverage/exports", test_the_table_has_what_the_mpi_exports);
    test_add("/coverage/absent", test_functions_that_the_mpi_lacks_stay_absent);
    test_add("/coverage/fortran", test_fortran_passes_its_texts);
    test_add("/coverage/windows", test_windows);
    test_add("/coverage/files", test_files);
    test_add("/coverage/neighbours", test_neighbours);
    test_add("/coverage/persistent", test_persistent_collectives);

    g_autofree char *version = shell_output("latecomer-%s version", family);
    if (g_ascii_strtoll(version, NULL, 10) >= 4) {
        test_add("/coverage/large", test_large_counts);
        test_add("/coverage/exchanges", test_exchanges_that_do_not_block);
        test_add("/coverage/partitions", test_partitions);
        test_add("/coverage/session", test_a_session_without_mpi_init);
    }
    return g_test_run();
}
