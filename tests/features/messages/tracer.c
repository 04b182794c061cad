/* vmon --messages on real MPI programs, under each MPI that was found. */

#include "features/messages/analysis/message.h"
#include "features/messages/traces.h"
#include "format/checksum.h"
#include "format/header.h"
#include "import/vprof/fields.h"
#include "support/mpi.h"

#define YIELDING " --mca mpi_yield_when_idle 1"
#define RING_PAIRS "0>1 10 4120, 1>2 10 4120, 2>3 10 4120, 3>0 10 4120"

/* Set by main(). */
static const char *family;
static const char *launcher;

static Report *trace_command(const char *command)
{
    shell_ok("rm -rf run; %s -np 4 vmon --messages -o run %s", launcher, command);
    Report *report = report_of("run");
    assert_all_matched(report);
    g_assert_null(report_find(report, "warnings", "kind", "clock-shift"));
    g_assert_null(report_find(report, "warnings", "kind", "clock-drift"));
    return report;
}

static Report *trace_scenario(const char *scenario)
{
    g_autofree char *command = g_strdup_printf("exchanges-%s %s", family, scenario);
    return trace_command(command);
}

static void test_the_ring_is_the_same_in_c_and_in_each_fortran_binding(void)
{
    static const char *const bindings[] = {"HEADER", "MODULE", "F08"};
    g_autoptr(Report) in_c = trace_scenario("ring");
    assert_pairs(in_c, RING_PAIRS);

    for (gsize i = 0; i < G_N_ELEMENTS(bindings); i++) {
        shell_ok("mpif90.%s -g -O1 -w -D%s \"$VPROF_SOURCE\"/tests/programs/mpi/ring.F90 -o ring",
                 family, bindings[i]);
        g_autoptr(Report) report = trace_command("./ring");
        assert_pairs(report, RING_PAIRS);
        g_assert_cmpfloat(report_trace_number(report, "calls"), ==,
                          report_trace_number(in_c, "calls"));

        g_autofree char *calls = shell_output("cprof --view gantt --format csv run");
        assert_contains(calls, "ring.F90:35,20,");
        shell_ok("! cprof --view gantt --format csv run | tail -n +2 | grep -v ring.F90");
    }
}

static void test_every_kind_of_call(void)
{
    g_autoptr(Report) report = trace_scenario("every-call");
    assert_pairs(report, "0>1 56 672255, 1>2 56 672255, 2>3 56 672255, 3>0 56 672255");
    g_assert_cmpuint(report_count(report, "lanes"), ==, 4);
    shell_ok(
        "cprof --format sddf run > once.sddf && cprof --format sddf once.sddf | cmp - once.sddf &&"
        " list() { cprof --view spacetime --format csv $1 | cut -d, -f2-5,8-; } &&"
        " cmp <(list run) <(list once.sddf)");
}

static void test_ranks_of_any_communicator_are_world_ranks(void)
{
    g_autoptr(Report) report = trace_scenario("communicators");
    assert_pairs(report, "0>0 1 16, 0>1 1 2, 0>2 1 1, 0>3 2 12, 1>0 1 2, 1>1 1 16, 1>3 1 1, "
                         "2>0 1 1, 2>2 1 16, 2>3 1 2, 3>1 1 1, 3>2 1 2, 3>3 1 16");

    /* They were sent in the other order. */
    g_autofree char *sizes = shell_output(
        "cprof --view spacetime --format csv run | awk -F, '$2 == 0 && $3 == 3 {print $5}'");
    g_assert_cmpstr(sizes, ==, "4\n8\n");
}

static void assert_blamed(Report *report, const char *kind, int rank, const char *part)
{
    JsonObject *finding = report_finding(report, kind);
    g_assert_cmpint(row_number(finding, "rank"), ==, rank);
    assert_contains(row_text(finding, "text"), part);
}

static void test_collectives(void)
{
    g_autoptr(Report) report = trace_scenario("collectives");
    assert_pairs(report, "");
    assert_blamed(report, "collective-wait", 2, "in MPI_Wait in collectives, at exchanges.c:");

    g_autofree char *bytes =
        shell_output("cprof --view gantt --format csv run | awk -F, 'NR > 1 && $NF {printf "
                     "\"%%s=%%s\\n\", $1, $NF}' | sort | xargs");
    g_assert_cmpstr(
        bytes, ==,
        "MPI_Allgather=32 MPI_Alltoall=192 MPI_Alltoallv=64 MPI_Bcast=160 MPI_Gather=12 "
        "MPI_Iallreduce=16 MPI_Scatterv=12\n");
}

static void test_planted_lateness_is_found(void)
{
    g_autoptr(Report) sender = trace_scenario("late-sender");
    assert_blamed(sender, "late-sender", 2, "in MPI_Recv in pass_token, at exchanges.c:");
    g_assert_cmpfloat(row_number(report_row(sender, "lanes", 3), "idle_seconds"), >, 0.4);

    g_autoptr(Report) receiver = trace_scenario("late-receiver");
    assert_blamed(receiver, "late-receiver", 1, "hold up rank 0 in MPI_Ssend in receive_late");
}

static void test_many_calls_and_threads_lose_nothing(void)
{
    g_autoptr(Report) chatter = trace_scenario("chatter");
    assert_pairs(chatter,
                 "0>0 200000 1600000, 1>1 200000 1600000, 2>2 200000 1600000, 3>3 200000 1600000");
    assert_contains(row_text(report_finding(chatter, "tiny-messages"), "text"),
                    "MPI_Sendrecv in swap");

    g_autoptr(Report) threads = trace_scenario("threads");
    assert_pairs(threads, "0>0 600 600, 1>1 600 600, 2>2 600 600, 3>3 600 600");
    g_assert_cmpuint(report_count(threads, "lanes"), >=, 8);
}

static void test_vmon_around_the_launcher_and_two_jobs(void)
{
    shell_ok("vmon --messages -o run bash -c 'for job in 1 2; do %s -np 4 exchanges-%s ring; done'",
             launcher, family);
    g_autoptr(Report) report = report_of("run");
    assert_pairs(report, "0>1 20 8240, 1>2 20 8240, 2>3 20 8240, 3>0 20 8240");
    assert_all_matched(report);
    g_assert_null(report_find(report, "warnings", "kind", "clock-shift"));
}

static void test_some_ranks_may_run_untraced(void)
{
    shell_ok("%s -np 2 vmon --messages -o run exchanges-%s communicators : -np 2 exchanges-%s "
             "communicators",
             launcher, family, family);
    g_autoptr(Report) report = report_of("run");
    assert_pairs(report, "0>0 1 16, 0>1 1 2, 1>0 1 2, 1>1 1 16, 2>0 1 1, 3>1 1 1");
    g_assert_cmpfloat(report_trace_number(report, "unmatched_receives"), ==, 2);
}

static void test_a_deadlock_shows_where_each_rank_is(void)
{
    g_autoptr(Outcome) outcome =
        shell("%s -np 4 vmon --messages -o run exchanges-%s deadlock", launcher, family);
    g_assert_cmpint(outcome->status, !=, 0);

    g_autoptr(Report) report = report_of("run");
    const char *text = row_text(report_finding(report, "unfinished"), "text");
    assert_contains(text, "4 processes are still in calls");
    assert_contains(text, "in MPI_Recv in deadlock");
    g_assert_cmpfloat(report_trace_number(report, "unmatched_sends"), ==, 1);
}

/* A host's date reaches the file only through its header. */
static void move_to_host_with_wrong_clock(const char *path, gint64 seconds)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    CaptureHeader header;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    g_assert_true(capture_header_decode(bytes, size, &header));

    header.start_unix_ns += seconds * 1000000000;
    g_strlcpy(header.host, "elsewhere", sizeof header.host);
    capture_header_encode(&header, &(Buffer){bytes, size});

    /* The first block's checksum covers the header too. */
    Fields rest = {(guint8 *)bytes + header.size, (guint8 *)bytes + size};
    g_assert_cmpuint(fields_number(&rest), ==, CHECKSUM_RECORD);
    Fields old_checksum = fields_block(&rest);
    guint64 block_size = fields_number(&old_checksum);
    guint32 sum = checksum_add(CHECKSUM_OF_NOTHING, bytes, header.size);

    gsize capacity = size + CHECKSUM_RECORD_MAX_SIZE;
    g_autofree char *storage = g_malloc(capacity);
    Buffer moved = {storage, capacity};
    buffer_add(&moved, bytes, header.size);
    checksum_write_record(&moved, block_size, checksum_add(sum, rest.next, block_size));
    buffer_add(&moved, rest.next, rest.end - rest.next);
    g_assert_true(g_file_set_contents(path, moved.bytes, (gssize)moved.length, NULL));
}

static void test_a_host_whose_clock_is_five_seconds_off(void)
{
    g_autoptr(Report) right = trace_scenario("ring");
    shell_ok("rm run/procmon_*");
    move_to_host_with_wrong_clock("run/vmon.out.2", -5);

    g_autoptr(Loaded) run = loaded_new("run");
    for (MessageId id = 0; id < run->trace->send_count; id++)
        g_assert_cmpfloat(message_of(run->trace, id).sent, <=, message_of(run->trace, id).received);
    assert_near(trace_lane(run->trace, 2)->clock_shift, 5, 0.25);
    assert_near(run->tally->to, report_trace_number(right, "to"), 0.25);

    g_autoptr(Report) report = report_of("run");
    assert_contains(report_warning(report, "clock-shift"), "the clock of rank 2 was ");
}

/* Who is blamed is left open: ranks that share cores delay each other more than the faults do. */
static void test_the_examples_wait_where_the_manual_says(void)
{
    g_autoptr(Report) md = trace_command("md-openmpi");
    assert_pairs(md, "0>1 123 2152008, 1>2 123 2152008, 2>3 123 2152008, 3>0 123 2152008");
    assert_contains(row_text(report_finding(md, "late-sender"), "text"),
                    "compute_forces, at md.c:");

    g_autoptr(Report) cg = trace_command("cg-openmpi");
    assert_pairs(cg, "0>1 100 960000, 1>0 100 960000, 1>2 100 960000, 2>1 100 960000, "
                     "2>3 100 960000, 3>2 100 960000");
    assert_contains(row_text(report_finding(cg, "collective-wait"), "text"),
                    "MPI_Allreduce in dot");
}

/* Its own small problem, whose size is in the sixth line, would take minutes on a busy machine. */
static void test_hpcc(void)
{
    shell_ok("sed '6s/^[0-9]*/100/; 8s/^[0-9]*/20/' /usr/share/doc/hpcc/examples/_hpccinf.txt > "
             "hpccinf.txt");
    g_autoptr(Report) report = trace_command("hpcc");
    shell_ok("grep -qx Success=1 hpccoutf.txt");
    g_assert_cmpuint(report_count(report, "messages"), ==, 12);
}

/* In a plugin, MPI is not among the libraries that the program starts with. */
static void test_mpi_that_comes_with_a_plugin(void)
{
    write_file("host.c", "#include <dlfcn.h>\n"
                         "int main(int c, char **v) { void *p = dlopen(\"./plugin.so\", RTLD_NOW);"
                         " return ((int (*)(int, char **))dlsym(p, \"main\"))(c, v); }");
    shell_ok("cc host.c -o host -ldl && mpicc.%s -w -shared -fPIC -I\"$VPROF_SOURCE\"/tests"
             " \"$VPROF_SOURCE\"/tests/programs/mpi/exchanges.c -o plugin.so",
             family);
    g_autoptr(Report) report = trace_command("./host ring");
    assert_pairs(report, RING_PAIRS);
}

static void test_another_mpi_gets_a_message_and_runs(void)
{
    shell_ok("mkdir -p apps/vmon collect && cp \"$VPROF_BUILD\"/src/apps/vmon/vmon apps/vmon &&"
             " cp \"$VPROF_BUILD\"/src/collect/libvmon{,-mpi}.so collect");
    g_autoptr(Outcome) unbuilt = shell(
        "%s -np 4 apps/vmon/vmon --messages -o run exchanges-%s every-call", launcher, family);
    g_assert_cmpint(unbuilt->status, ==, 0);
    assert_contains(unbuilt->errors, "needs a VProf that was built against");

    write_file("serial.c", "int MPI_Init(int *c, char ***v) { return 0; }\n"
                           "int MPI_Barrier(int comm) { return comm; }");
    write_file("user.c", "int MPI_Init(int *, char ***), MPI_Barrier(int);\n"
                         "int main(void) { return MPI_Init(0, 0) + MPI_Barrier(42); }");
    g_autoptr(Outcome) unknown =
        shell("cc -shared -fPIC serial.c -o libserial.so && cc user.c ./libserial.so -o user &&"
              " vmon --messages -o other ./user");
    g_assert_cmpint(unknown->status, ==, 42);
    assert_contains(unknown->errors, "libserial.so) is neither Open MPI nor of the MPICH family");

    g_autoptr(Outcome) without = shell("rm collect/libvmon-mpi.so; apps/vmon/vmon --messages true");
    g_assert_cmpint(without->status, ==, 1);
    assert_contains(without->errors, "built without MPI");
}

static void test_handles_that_are_shared_or_reused(void)
{
    g_autoptr(Report) shared = trace_scenario("shared-handle");
    assert_pairs(shared, "0>1 4 4, 1>2 4 4, 2>3 4 4, 3>0 4 4");

    shell_ok("%s -np 4 vmon --messages -o failed exchanges-%s failure", launcher, family);
    g_autoptr(Report) failed = report_of("failed");
    assert_contains(report_warning(failed, "unmatched-sends"), "4 messages");
    g_assert_null(report_find(failed, "warnings", "kind", "unmatched-receives"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    family = g_getenv("MPI_FAMILY");
    gboolean is_open_mpi = g_strcmp0(family, "openmpi") == 0;
    launcher = is_open_mpi ? OPEN_MPI_RUN YIELDING : MPICH_RUN;

    test_add("/tracer/languages", test_the_ring_is_the_same_in_c_and_in_each_fortran_binding);
    test_add("/tracer/every-call", test_every_kind_of_call);
    test_add("/tracer/communicators", test_ranks_of_any_communicator_are_world_ranks);
    test_add("/tracer/collectives", test_collectives);
    test_add("/tracer/many", test_many_calls_and_threads_lose_nothing);
    test_add("/tracer/launcher", test_vmon_around_the_launcher_and_two_jobs);
    test_add("/tracer/plugin", test_mpi_that_comes_with_a_plugin);

    /* The rest do not depend on the MPI, and MPICH's ranks wait without yielding their CPU. */
    if (is_open_mpi) {
        test_add("/tracer/lateness", test_planted_lateness_is_found);
        test_add("/tracer/partly", test_some_ranks_may_run_untraced);
        test_add("/tracer/deadlock", test_a_deadlock_shows_where_each_rank_is);
        test_add("/tracer/clock", test_a_host_whose_clock_is_five_seconds_off);
        test_add("/tracer/examples", test_the_examples_wait_where_the_manual_says);
        test_add("/tracer/hpcc", test_hpcc);
        test_add("/tracer/other-mpi", test_another_mpi_gets_a_message_and_runs);
    }
    test_add("/tracer/handles", test_handles_that_are_shared_or_reused);
    return g_test_run();
}
