/* MPI's frames are folded into the call that the user made. */

#include "support/mpi.h"
#include "export/folded.h"
#include "features/registry.h"
#include "model/mpi_names.h"
#include "support/compile.h"
#include "support/features.h"
#include "support/json_report.h"
#include "support/made_up.h"

static void test_names_of_calls(void)
{
    static const char *const names[][2] = {
        {"PMPI_Allreduce", "MPI_Allreduce"},
        {"PMPI_COMM_RANK", "MPI_Comm_rank"},
        {"mpi_waitall_", "MPI_Waitall"},
        {"pmpi_send_f08ts_large", "MPI_Send"},
        {"ompi_file_write_at_f", "MPI_File_write_at"},
        {"MPI_Barrier@plt", "MPI_Barrier"},
        {"PMPIX_Bcast_init", "MPIX_Bcast_init"},
        {"ompi_mpi_init", NULL},
        {"mpi_tools::exchange", NULL},
        {"MPIR_Allreduce", NULL},
        {"MPI_", NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = mpi_call_name(names[i][0]);
        g_assert_cmpstr(name, ==, names[i][1]);
    }
}

/* Each frame is as "library:routine", or a routine of the program. */
static void add_sample(Profile *profile, Process *process, const char *text)
{
    Code *code = profile->code;
    g_auto(GStrv) frames = g_strsplit(text, ";", -1);
    StackId stack = NO_ID;

    for (char **name = frames; *name != NULL; name++) {
        g_auto(GStrv) parts = g_strsplit(*name, ":", 2);
        ModuleId module = parts[1] != NULL ? code_add_module(code, &(Module){.path = parts[0]}) : 0;
        Function function = {parts[1] != NULL ? parts[1] : parts[0], module};
        FrameId frame = code_add_frame(code, module, g_str_hash(function.name));
        code_name_frame(code, frame, &(Site){code_add_function(code, &function)}, 1);
        stack = code_add_stack(code, stack, frame);
    }
    series_add(thread_series(process_thread(process, 1), profile_metric(profile, 0), 1),
               (Sample){1, stack, 1});
}

static void assert_folded(const char *recorded, const char *expected)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    g_auto(GStrv) stacks = g_strsplit(recorded, " ", -1);
    for (char **stack = stacks; *stack != NULL; stack++)
        add_sample(profile, process, *stack);
    profile_finish(profile);
    features_interpret(profile);

    g_autoptr(Query) query = query_new_of_whole(profile);
    g_autoptr(GString) folded = g_string_new(NULL);
    folded_render(query, folded);
    g_assert_cmpstr(folded->str, ==, expected);
}

static void test_bindings_plugins_and_transports(void)
{
    assert_folded("main;libmpi.so.40:PMPI_Recv;mca_pml_ob1.so:recv;libc.so.6:sched_yield"
                  " main;libmpi_mpifh.so.40:ompi_recv_f;libmpi.so.40:PMPI_Recv",
                  "main;MPI_Recv 2\n");
    assert_folded("main;libmpifort.so.12:stripped;libmpi.so.12:PMPI_Wait;libshm-fi.so:progress"
                  " main;libmpi.so.12:PMPI_Wait;libvendor.so:poll",
                  "main;MPI_Wait 2\n");
}

static void test_static_mpi(void)
{
    assert_folded("main;mpi_exchange;mpi_isend;PMPI_Isend;MPID_Isend;copy main;mpi_exchange;pack",
                  "main;mpi_exchange;MPI_Isend 1\nmain;mpi_exchange;pack 1\n");
}

static void test_callback_in_a_library(void)
{
    assert_folded("libpetsc.so:dot;libmpich.so.12:PMPI_Reduce;libmpich.so.12:apply;libpetsc.so:add",
                  "dot;MPI_Reduce;add 1\n");
}

static void test_transport_is_mpi_only_if_nothing_else_uses_it(void)
{
    assert_folded("libc.so.6:clone;libucs.so.0:async;libc.so.6:epoll_wait libmpi.so.40:PMPI_Init",
                  "MPI_Init 1\nclone;[MPI library] 1\n");
    assert_folded("libnccl.so.2:send;libibverbs.so.1:post libmpi.so.40:PMPI_Init",
                  "MPI_Init 1\nsend;post 1\n");
    assert_folded("libc.so.6:clone;libucs.so.0:async", "clone;async 1\n");
}

static double sum_of_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double sum = 0;
    for (char **line = lines; *line != NULL; line++)
        sum += g_ascii_strtod(*line, NULL);
    return sum;
}

static void assert_wait_has_its_line(const char *command)
{
    g_autoptr(Outcome) outcome = shell_logging_work(command);
    g_assert_cmpint(outcome->status, ==, 0);
    double waited = sum_of_lines(outcome->output);
    g_autofree char *line = shell_output("grep -n 'The wait' " PROGRAMS "mpi/uneven.c");

    g_autoptr(Report) report = report_of("run");
    JsonObject *wait = report_find(report, "lines", "function", "MPI_Allreduce");
    g_assert_true(g_str_has_suffix(row_text(wait, "file"), "uneven.c"));
    g_assert_cmpfloat(row_number(wait, "line"), ==, g_ascii_strtod(line, NULL));
    assert_near(row_number(wait, "self"), waited, 0.05 + 0.1 * waited);
    g_assert_cmpfloat(report_self(report, "MPI_Allreduce"), ==,
                      report_total(report, "MPI_Allreduce"));

    assert_near(report_total(report, "mpi_solve"), work_seconds("mpi_solve"), 0.06);
    assert_near(report_total(report, "slow_sum"), work_seconds("slow_sum"), 0.04);
    shell_ok("cprof --format folded run | grep -c ';main;MPI_Reduce;slow_sum'");
    shell_ok("cprof --show-runtime --format folded run | grep -cE ';main;P?MPI_Allreduce;.*;'");
}

static void test_open_mpi(void)
{
    if (build_has("mpi"))
        assert_wait_has_its_line(OPEN_MPI_RUN " -np 2 vmon -o run uneven-openmpi");
}

static void test_mpich(void)
{
    if (build_has("mpi"))
        assert_wait_has_its_line(MPICH_RUN " -np 2 vmon -o run uneven-mpich");
}

static void test_with_traced_messages(void)
{
    if (build_has("mpi"))
        assert_wait_has_its_line(OPEN_MPI_RUN " -np 2 vmon --messages -o run uneven-openmpi");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/mpi/names", test_names_of_calls);
    test_add("/mpi/libraries", test_bindings_plugins_and_transports);
    test_add("/mpi/static", test_static_mpi);
    test_add("/mpi/callback", test_callback_in_a_library);
    test_add("/mpi/transports", test_transport_is_mpi_only_if_nothing_else_uses_it);
    test_add("/mpi/open-mpi", test_open_mpi);
    test_add("/mpi/mpich", test_mpich);
    test_add("/mpi/traced", test_with_traced_messages);
    return g_test_run();
}
