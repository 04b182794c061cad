#include "report/callgrind.h"

#include "analysis/call_sites.h"
#include "analysis/facts.h"
#include "config.h"

#define UNKNOWN "???"

/* A name is spelt out once, and from then on goes by its number. */
typedef struct {
    const Analysis *analysis;
    GString *output;
    GHashTable *modules;
    GHashTable *files;
    GHashTable *functions;
    guint64 steps; /* Of the event, in each 1 that is written. */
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
    const Code *code = writer->analysis->code;
    const Function *function = code_function(code, id);

    add_name(writer, keys[0], writer->modules, code_module(code, function->module)->name);
    add_name(writer, keys[1], writer->files, function->file);
    add_name(writer, keys[2], writer->functions, function->name);
}

/* The format has no decimals, so where an amount has some, all are written in the event's steps. */
static guint64 choose_steps(const Event *event, const GArray *calls)
{
    guint64 steps = event->unit == UNIT_SECONDS ? 1 : (guint64)event->steps_per_unit;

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
                               code_function(writer->analysis->code, call->callee)->line);
    } else {
        writer->total += amount;
    }
    g_string_append_printf(writer->output, "%u %" G_GUINT64_FORMAT "\n", call->site.line, amount);
}

static void add_header(GString *output, const Analysis *analysis, guint64 steps)
{
    const Event *event = profile_event(analysis->profile, analysis->event);
    g_autofree char *name =
        g_strcanon(g_strdup(event->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');

    g_string_append(output, "# callgrind format\nversion: 1\ncreator: VProf " VPROF_VERSION "\n");
    g_string_append_printf(output, "cmd: %s\npositions: line\n", facts_main_program(analysis));
    g_string_append_printf(output, "event: %s : %s", name, event->name);
    if (event->unit == UNIT_SECONDS)
        g_string_append(output, " in nanoseconds");
    else if ((double)steps < event->steps_per_unit)
        g_string_append_printf(output, " times %.0f", event->steps_per_unit);
    g_string_append_printf(output, "\nevents: %s\n", name);
}

void callgrind_render(const Analysis *analysis, GString *output)
{
    g_autoptr(GArray) calls = call_sites_new(analysis->code, analysis->costs);
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    guint64 steps = choose_steps(profile_event(analysis->profile, analysis->event), calls);
    Writer writer = {analysis, output, modules, files, functions, steps};
    const char *file = NULL;

    add_header(output, analysis, steps);
    for (guint i = 0; i < calls->len; i++) {
        const CallSite *call = &g_array_index(calls, CallSite, i);
        const Function *function = code_function(analysis->code, call->site.function);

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
