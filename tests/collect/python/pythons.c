#include "collect/python/pythons.h"

static const char *const versions[] = {"3.9",  "3.10", "3.11",  "3.12",
                                       "3.13", "3.14", "3.13t", "3.14t"};

static char *script_output;

char *find_python(const char *version)
{
    /* pyenv's shims are there for every version, and work only for the chosen one. */
    g_autoptr(Outcome) found =
        shell("IFS=:; for folder in $VPROF_TEST_PYTHONS ~/.pyenv/versions/*/bin $PATH; do"
              "  python=$folder/python%s; [[ $folder != */shims && -x $python ]] || continue;"
              "  $python -c 'import sys; sys.exit(getattr(sys, \"abiflags\", \"\").count(\"t\") != "
              "%d)' &&"
              "  printf %%s $python && break; done",
              version, g_str_has_suffix(version, "t"));
    if (*found->output != '\0')
        return g_steal_pointer(&found->output);

    test_skip("Python %s is not installed", version);
    return NULL;
}

gboolean python_has(const char *python, const char *module)
{
    g_autoptr(Outcome) outcome = shell("%s -c 'import %s'", python, module);
    if (outcome->status != 0)
        test_skip("%s lacks %s", python, module);
    return outcome->status == 0;
}

/* A test takes no argument, so its function and its version are found by its path. */
static GHashTable *tests_by_path;

static void run_for_version(void)
{
    void (*test)(const char *python) = g_hash_table_lookup(tests_by_path, g_test_get_path());
    const char *version = strrchr(g_test_get_path(), '/') + 1;
    g_autofree char *python =
        strcmp(version, "system") == 0 ? g_strdup(DEBIAN_PYTHON) : find_python(version);
    if (python != NULL)
        test(python);
}

void test_add_for_each_python(const char *path, void (*test)(const char *python))
{
    if (tests_by_path == NULL)
        tests_by_path = g_hash_table_new(g_str_hash, g_str_equal);

    for (gsize i = 0; i <= G_N_ELEMENTS(versions); i++) {
        char *whole = g_strconcat(path, "/", i == 0 ? "system" : versions[i - 1], NULL);
        g_hash_table_insert(tests_by_path, whole, test);
        test_add(whole, run_for_version);
    }
}

void build_kernels(void)
{
    shell_ok("gcc -O2 -g -fopenmp -shared -fPIC -o libkernels.so " SCRIPTS "kernels.c");
}

Report *record_python(const char *vmon_options, const char *python, const char *arguments)
{
    g_free(script_output);

    /* The scripts' folder may not be written to. Python's own may lack compiled files too. */
    script_output = shell_output("rm -rf run; PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=.:" SCRIPTS
                                 " vmon -o run %s %s %s",
                                 vmon_options, python, arguments);
    return report_of("run");
}

double script_seconds(const char *name)
{
    g_auto(GStrv) lines = g_strsplit(script_output, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        if (g_str_has_prefix(*line, name) && (*line)[strlen(name)] == ' ')
            return g_ascii_strtod(*line + strlen(name), NULL);
    }
    g_error("the script did no work named %s", name);
}

double stacks_matching(const char *cprof_options, const char *pattern)
{
    g_autofree char *folded = shell_output("cprof --format folded %s run", cprof_options);
    g_auto(GStrv) lines = g_strsplit(folded, "\n", -1);
    double sum = 0;

    for (char **line = lines; *line != NULL; line++) {
        char *count = strrchr(*line, ' ');
        if (count == NULL)
            continue;
        *count = '\0';
        if (g_regex_match_simple(pattern, *line, 0, 0))
            sum += g_ascii_strtod(count + 1, NULL);
    }
    return sum;
}
