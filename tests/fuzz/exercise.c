#include "fuzz/exercise.h"

#include "binary/symbolise.h"
#include "export/callgrind.h"
#include "export/classic/text.h"
#include "export/folded.h"
#include "export/json.h"
#include "features/composition.h"
#include "import/format_table.h"
#include "import/gprof/stack_estimate.h"
#include "import/importer.h"
#include "import/procmon/procmon_reader.h"
#include "import/vprof/bundle.h"
#include "import/vprof/capture_reader.h"
#include "present/render/text.h"

#define PATH "input.0"

const Format *exercise_recognise(const guint8 *bytes, gsize size)
{
    Input head = {PATH, (const char *)bytes, MIN(size, FORMAT_HEAD_SIZE)};
    const Format *format = size > 0 ? format_recognise(&head) : NULL;
    return format != NULL && !format->opens_file_itself ? format : NULL;
}

static void name_by_address(Code *code)
{
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(FrameId));
    g_array_set_size(one, 1);

    for (FrameId id = 0; id < code->frames->len; id++) {
        g_array_index(one, FrameId, 0) = id;
        if (code_site_count(code, id) == 0)
            symbolise_module(code, code_frame(code, id)->module, NULL, one);
    }
}

static void finish(Profile *profile)
{
    importer_number_ranks(profile);
    profile_finish(profile);
    name_by_address(profile->code);
    stack_estimate_run(profile);
    if (profile->processes->len > 0)
        features_interpret(profile);
}

Profile *exercise_read(const Format *format, const guint8 *bytes, gsize size)
{
    /* A copy of the exact size, so that the sanitizer sees any read past the end. */
    g_autofree char *copy = g_memdup2(bytes, size);
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Names) stored = names_new();
    g_autoptr(GError) error = NULL;

    if (!format->read(&(Input){PATH, copy, size, stored}, profile, &error)) {
        g_assert_nonnull(strstr(error->message, PATH));
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return NULL;
    }
    g_assert_no_error(error);

    finish(profile);
    return g_steal_pointer(&profile);
}

Profile *exercise_read_bundled(const Format *format, const guint8 *bytes, gsize size)
{
    static const Detail details[] = {{1, 1}, {0.1, 0.1}};
    if (format != &capture_format && format != &procmon_format)
        return NULL;

    g_autofree char *copy = g_memdup2(bytes, size);
    Bundle *bundle = bundle_new(details[size % G_N_ELEMENTS(details)]);
    bundle_add(bundle, format, &(Input){PATH, copy, size});
    g_autoptr(GByteArray) records = bundle_finish(bundle);

    Profile *profile = profile_new();
    g_autoptr(Names) stored = names_new();
    bundle_read(&(Input){PATH, (const char *)records->data, records->len, stored}, profile);
    finish(profile);
    return profile;
}

static void check_self_sums_to_total(const Query *query)
{
    Cost sum = {0};
    for (FunctionId id = 0; id < query->code->functions->len; id++)
        cost_add(&sum, query_flat(query)->by_function[id].self);
    g_assert_cmpuint(sum.weight, ==, query_total(query).weight);
}

static void render_samples(const Query *query, GString *output)
{
    ClassicOptions options = {{TRUE, TRUE, TRUE}, .aggregate_from = 2};
    g_autoptr(Classic) classic = classic_new(query, &options, NULL);

    if (classic != NULL)
        classic_text_render(classic, output);
    folded_render(query, output);
    callgrind_render(query, output);
}

void exercise_reports(const Profile *profile)
{
    g_autoptr(Filter) filter = filter_new();
    g_autoptr(Query) query = profile->processes->len > 0 ? query_new(profile, filter, NULL) : NULL;
    if (query == NULL)
        return;

    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GPtrArray) views = views_with_data(query);
    g_autoptr(Document) document =
        views_make_document(views, query, &(ViewOptions){.medium = MEDIUM_TERMINAL});
    check_self_sums_to_total(query);
    text_render(document, output);
    json_render(query, NULL, output);
    if (query_has_samples(query))
        render_samples(query, output);
    g_assert_true(g_utf8_validate_len(output->str, output->len, NULL));
}
