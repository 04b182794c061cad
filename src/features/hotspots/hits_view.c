/* Hits by address: a histogram for each module that matters, and the hottest instructions. */

#include "features/hotspots/histogram.h"
#include "features/hotspots/instructions_table.h"
#include "model/error.h"
#include "present/view.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 270,
    MOST_MODULES = 4,
    ROWS_ON_PAPER = 14,
    LONGEST_MODULE_NAME = 28,
    LARGEST_OFFERED_BUCKET = 64 * 1024,
};

#define SMALLEST_MODULE_SHARE 0.03

static gboolean parse_bucket_size(const char *option, const char *text, double *value,
                                  GError **error)
{
    char *end = NULL;
    *value = (double)g_ascii_strtoll(text, &end, 0);
    return (end != text && *end == '\0' && *value >= 0) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("--bucket takes a number of bytes"));
}

const Setting bucket_setting = {
    "bucket",          N_("Size of the histogram's buckets"), N_("BYTES"),
    parse_bucket_size, HISTOGRAM_AUTOMATIC_BUCKETS,           &views_group};

/* The window offers powers of two. */
static guint64 choose_bucket_size(const ViewOptions *options)
{
    guint64 size = (guint64)options_get(options, &bucket_setting);
    if (options->medium != MEDIUM_WINDOW || size == HISTOGRAM_AUTOMATIC_BUCKETS)
        return size;
    return 1U << (g_bit_storage(MIN(size, LARGEST_OFFERED_BUCKET)) - 1);
}

static void add_histogram(Document *document, const Query *query, const ModuleCost *module,
                          const ViewOptions *options)
{
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, module->self));
    g_autofree char *heading = g_strdup_printf(
        _("%s: %s of all hits"), code_module(query->code, module->module)->name, share);
    Chart *histogram = histogram_new(query, module->module);

    histogram_set_bucket_size(histogram, choose_bucket_size(options));
    if (options->medium != MEDIUM_WINDOW)
        document_add_text(document, options->medium == MEDIUM_PAPER ? BLOCK_HEADING : BLOCK_BULLET,
                          heading);
    document_add_chart(document, histogram, CHART_HEIGHT);
}

static gboolean has_machine_code(const Query *query, ModuleId module)
{
    ModuleKind kind = code_module(query->code, module)->kind;
    return kind != MODULE_MARKERS && kind != MODULE_SCRIPT;
}

static ModuleId hottest_module(const Query *query)
{
    const GArray *modules = query_flat(query)->modules;
    for (guint i = 0; i < modules->len; i++) {
        if (has_machine_code(query, g_array_index(modules, ModuleCost, i).module))
            return g_array_index(modules, ModuleCost, i).module;
    }
    return NO_ID;
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    const GArray *modules = query_flat(query)->modules;
    guint most_modules = options->medium == MEDIUM_WINDOW ? 1 : MOST_MODULES;

    for (guint i = 0, shown = 0; i < modules->len && shown < most_modules; i++) {
        const ModuleCost *module = &g_array_index(modules, ModuleCost, i);
        if (!has_machine_code(query, module->module))
            continue;
        if (shown++ == 0 || query_share(query, module->self) >= SMALLEST_MODULE_SHARE)
            add_histogram(document, query, module, options);
    }

    /* The window shows one module at a time. */
    ModuleId listed = options->medium == MEDIUM_WINDOW ? hottest_module(query) : NO_ID;
    document_add_text(document, BLOCK_HEADING, _("Hottest instructions"));
    document_add_table(document, instructions_table_new(query, listed),
                       view_row_limit(options, ROWS_ON_PAPER));
}

/* Folded stacks have names alone. */
static gboolean has_addresses(const Query *query)
{
    for (FrameId id = 0; metric_has_lines(query->metric) && id < query->code->frames->len; id++) {
        const Frame *frame = code_frame(query->code, id);
        if (frame->kind == FRAME_NATIVE && frame->address != 0 &&
            !cost_is_nothing(query_costs(query)->by_frame[id]))
            return TRUE;
    }
    return FALSE;
}

static void list_modules(const ShownView *view, GArray *choices)
{
    const Query *query = view->query;
    const GArray *modules = query_flat(query)->modules;

    for (guint i = 0; i < modules->len; i++) {
        const ModuleCost *cost = &g_array_index(modules, ModuleCost, i);
        if (!has_machine_code(query, cost->module))
            continue;

        g_autofree char *name =
            text_shorten(code_module(query->code, cost->module)->name, LONGEST_MODULE_NAME);
        g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost->self));
        choices_add(choices, g_strdup_printf("%s (%s)", name, share), cost->module);
    }
}

static double shown_module(const ShownView *view)
{
    return histogram_module(view->chart);
}

static void show_module(ShownView *view, double module)
{
    histogram_set_module(view->chart, (ModuleId)module);
    view->new_table = instructions_table_new(view->query, (ModuleId)module);
}

static void list_bucket_sizes(const ShownView *view, GArray *choices)
{
    choices_add(choices, g_strdup(_("Automatic")), HISTOGRAM_AUTOMATIC_BUCKETS);
    choices_add(choices, g_strdup(_("Instruction")), 1);

    for (guint size = 2; size <= LARGEST_OFFERED_BUCKET; size *= 2) {
        UnitScale scale = unit_scale_for(UNIT_BYTES, size);
        choices_add(choices, g_strdup_printf("%.0f %s", size / scale.size, scale.symbol), size);
    }
}

static void set_bucket_size(ShownView *view, double size)
{
    histogram_set_bucket_size(view->chart, (guint64)size);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Module"), .apply = show_module, list_modules, .value = shown_module},
    {CONTROL_CHOICE, N_("_Bucket"), .setting = &bucket_setting, set_bucket_size, list_bucket_sizes},
    {0},
};

const View hits_view = {
    .name = "hits",
    .section = SECTION_TIME,
    .title = N_("Hits by address"),
    .without_data = N_("There are no sampled addresses here. Record some with: vmon PROGRAM"),
    .has_data = has_addresses,
    .compose = compose,
    .controls = controls,
};
