#include "export/callgrind.h"

#include "config.h"
#include "query/call_sites.h"
#include "query/job_account.h"

#define UNKNOWN "???"

/* A name is spelt out once, and from then on goes by its number. */
typedef struct {
    const Query *query;
    GString *output;
    GHashTable *modules;
    GHashTable *files;
    GHashTable *functions;
    guint64 steps; /* Of the metric, in each 1 that is written. */
    guint64 total;
} Writer;

static void add_name(Writer *writer, const char *key, GHashTable *numbers, const char *name)
{
    if (name == NULL || *name == '\0')
        name = UNKNOWN;

    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    if (number > 0) {
        g_string_append_printf(writer->output, "%s=(%u)\n", key, number);
        return;
    }
    number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (gpointer)name, GUINT_TO_POINTER(number));
    g_string_append_printf(writer->output, "%s=(%u) %s\n", key, number, name);
}

/* `keys` are those for the module, the file and the name. */
static void add_function(Writer *writer, FunctionId id, const char *const *keys)
{
    const Code *code = writer->query->code;
    const Function *function = code_function(code, id);

    add_name(writer, keys[0], writer->modules, code_module(code, function->module)->name);
    add_name(writer, keys[1], writer->files, function->file);
    add_name(writer, keys[2], writer->functions, function->name);
}

/* The format has no decimals, so where an amount has some, all are written in the metric's steps.
 */
static guint64 choose_steps(const Metric *metric, const GArray *calls)
{
    guint64 steps = metric->unit == UNIT_SECONDS ? 1 : (guint64)metric->steps_per_unit;

    for (guint i = 0; i < calls->len; i++) {
        if (g_array_index(calls, CallSite, i).cost.weight % steps != 0)
            return 1;
    }
    return steps;
}

static void add_cost(Writer *writer, const CallSite *call)
{
    guint64 amount = call->cost.weight / writer->steps;

    if (call->callee != NO_ID) {
        /* callgrind_annotate shows a call only at a line that has a cost of its own. */
        g_string_append_printf(writer->output, "%u 0\n", call->site.line);
        add_function(writer, call->callee, (const char *[]){"cob", "cfi", "cfn"});
        g_string_append_printf(writer->output, "calls=%" G_GUINT64_FORMAT " %u\n",
                               MAX(call->hits, 1),
                               code_function(writer->query->code, call->callee)->line);
    } else {
        writer->total += amount;
    }
    g_string_append_printf(writer->output, "%u %" G_GUINT64_FORMAT "\n", call->site.line, amount);
}

static void add_header(GString *output, const Query *query, guint64 steps)
{
    const Metric *metric = query->metric;
    g_autofree char *name =
        g_strcanon(g_strdup(metric->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');

    g_string_append(output, "# callgrind format\nversion: 1\ncreator: VProf " VPROF_VERSION "\n");
    g_string_append_printf(output, "cmd: %s\npositions: line\n", query_main_program(query));
    g_string_append_printf(output, "event: %s : %s", name, metric->name);
    if (metric->unit == UNIT_SECONDS)
        g_string_append(output, " in nanoseconds");
    else if ((double)steps < metric->steps_per_unit)
        g_string_append_printf(output, " times %.0f", metric->steps_per_unit);
    g_string_append_printf(output, "\nevents: %s\n", name);
}

void callgrind_render(const Query *query, GString *output)
{
    g_autoptr(GArray) calls = call_sites_new(query);
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    guint64 steps = choose_steps(query->metric, calls);
    Writer writer = {query, output, modules, files, functions, steps};
    const char *file = NULL;

    add_header(output, query, steps);
    for (guint i = 0; i < calls->len; i++) {
        const CallSite *call = &g_array_index(calls, CallSite, i);
        const Function *function = code_function(query->code, call->site.function);

        if (i == 0 || call[-1].site.function != call->site.function) {
            g_string_append_c(output, '\n');
            add_function(&writer, call->site.function, (const char *[]){"ob", "fl", "fn"});
            file = function->file;
        }

        /* Code without a line stays with its function, as line 0. */
        const char *own_file = call->site.file != NULL ? call->site.file : function->file;
        if (own_file != file)
            add_name(&writer, "fi", files, own_file);
        file = own_file;
        add_cost(&writer, call);
    }
    g_string_append_printf(output, "\ntotals: %" G_GUINT64_FORMAT "\n", writer.total);
}
