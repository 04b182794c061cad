/* For each kind of program, the first screen states the problem, and one click shows its line. */

#include "apps/vprof/driver.h"
#include "apps/vprof/source/source_text.h"
#include "support/features.h"
#include "support/mpi.h"

#define PROBLEMS "\"$VPROF_SOURCE\"/tests/programs/problems/"

static const Finding *find_kind(const Query *query, const char *kind)
{
    for (guint i = 0; i < query_findings(query)->len; i++) {
        if (strcmp(finding_at(query_findings(query), i)->kind, kind) == 0)
            return finding_at(query_findings(query), i);
    }
    g_error("there is no finding of the kind %s", kind);
}

static GtkWidget *find_row_in_sight(VprofWindow *window, const Finding *finding)
{
    GtkWidget *page = vprof_run_view_get_page(vprof_window_get_run_view(window));
    GtkWidget *label = driver_find_text(page, finding->text);
    graphene_rect_t bounds;

    g_assert_nonnull(label);
    g_assert_true(gtk_widget_compute_bounds(label, page, &bounds));
    g_assert_cmpfloat(bounds.origin.y + bounds.size.height, <=, gtk_widget_get_height(page));
    return gtk_widget_get_ancestor(label, GTK_TYPE_LIST_BOX_ROW);
}

static void assert_finding_leads_to_its_line(const char *kind, const char *source)
{
    VprofWindow *window = driver_open_window("run");
    GtkWidget *row = find_row_in_sight(window, find_kind(driver_query(window), kind));
    GtkWidget *link = driver_find_type(row, GTK_TYPE_BUTTON);
    g_assert_nonnull(link);

    driver_click(link);
    g_assert_cmpstr(driver_view_name(window), ==, "source");
    WAIT_UNTIL(driver_find_text(driver_page(window), source) != NULL);

    VprofSourceText *text = VPROF_SOURCE_TEXT(driver_find_type(window, VPROF_TYPE_SOURCE_TEXT));
    g_autofree char *line =
        shell_output("sed -n %up " PROBLEMS "%s", vprof_source_text_get_line(text), source);
    assert_contains(line, "The responsible line.");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_serial_cplusplus(void)
{
    shell_ok("g++ -g -O2 " PROBLEMS "serial.cpp && vmon -o run ./a.out");
    assert_finding_leads_to_its_line("hotspot", "serial.cpp");
}

static void test_openmp_fortran(void)
{
    shell_ok("gfortran -g -O2 -fopenmp " PROBLEMS "uneven.f90 &&"
             " OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive vmon -o run ./a.out");
    assert_finding_leads_to_its_line("imbalance", "uneven.f90");
}

static void test_mpi(void)
{
    if (!build_has("mpi"))
        return;
    shell_ok("mpicc.openmpi -g -O2 " PROBLEMS "late.c && " OPEN_MPI_RUN
             " --mca mpi_yield_when_idle 1 -np 2 vmon --messages -o run ./a.out");
    assert_finding_leads_to_its_line("late-sender", "late.c");
}

static void test_python(void)
{
    shell_ok("vmon -o run /usr/bin/python3 " PROBLEMS "script.py");
    assert_finding_leads_to_its_line("hotspot", "script.py");
}

static void test_contended_lock(void)
{
    shell_ok("gcc -g -O2 -pthread " PROBLEMS "contended.c && vmon -o run ./a.out");
    assert_finding_leads_to_its_line("lock", "contended.c");
}

static void test_leak(void)
{
    shell_ok("gcc -g -O2 " PROBLEMS "leaky.c && vmon -o run ./a.out");
    assert_finding_leads_to_its_line("leak", "leaky.c");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/first-screen/serial-cplusplus", test_serial_cplusplus);
    test_add("/first-screen/openmp-fortran", test_openmp_fortran);
    test_add("/first-screen/mpi", test_mpi);
    test_add("/first-screen/python", test_python);
    test_add("/first-screen/lock", test_contended_lock);
    test_add("/first-screen/leak", test_leak);
    return driver_run_tests();
}
