#include "import/folded/folded_reader.h"

#include "import/folded/folded_weights.h"
#include "import/importer.h"
#include "import/text_lines.h"

#include <glib/gi18n.h>
#include <math.h>

/* More than the importer can add up. */
#define TOO_LARGE_WEIGHT 1e16

typedef struct {
    Importer importer;
    Thread *thread; /* NULL until the first sample. */
    Metric *metric;
    ModuleId module;
    GHashTable *frames; /* By name. */
    FoldedWeights weights;
    guint vanished_weights; /* Less than half a step each. */
    gboolean always_has_two_weights;
} Reader;

static gboolean is_blank_or_comment(char *line)
{
    return *g_strstrip(line) == '\0' || line[0] == '#';
}

/* Where the line's last word begins, if that is a weight and not its first; else NULL. */
static char *find_weight(char *line, double *weight)
{
    char *word = line + strlen(line);
    while (word > line && !g_ascii_isspace(word[-1]))
        word--;
    if (word == line || !g_ascii_isdigit(word[*word == '.']) ||
        word[strspn(word, "0123456789.eE+-")] != '\0')
        return NULL;

    char *end = NULL;
    *weight = fmin(g_ascii_strtod(word, &end), TOO_LARGE_WEIGHT);
    return *end == '\0' ? word : NULL;
}

/* Many a text ends its lines with numbers, so there must be stacks, or nothing else at all. */
static gboolean recognises(const Input *head)
{
    if (memchr(head->bytes, '\0', head->size) != NULL)
        return FALSE;

    g_auto(TextLines) lines;
    guint count = 0;
    guint stacks = 0;
    guint lone_names = 0;
    double weight = 0;

    for (text_lines_init(&lines, head); text_lines_advance(&lines);) {
        char *line = lines.line->str;
        if (is_blank_or_comment(line))
            continue;
        if (!lines.is_terminated && head->size == FORMAT_HEAD_SIZE) {
            if (count == 0)
                return strchr(line, ';') != NULL;
            break;
        }

        const char *word = find_weight(line, &weight);
        const char *gap = line + strcspn(line, " \t");
        count++;
        if (word != NULL && strchr(line, ';') != NULL)
            stacks++;
        else if (word == gap + strspn(gap, " \t") && (g_ascii_isalpha(*line) || *line == '_'))
            lone_names++;
    }
    return stacks > 0 ? 2 * (stacks + lone_names) >= count : count > 0 && lone_names == count;
}

static void begin_process(Reader *reader)
{
    Profile *profile = reader->importer.profile;
    reader->thread = process_thread(importer_add_process(&reader->importer), 0);
    reader->metric = folded_weights_make_metric(&reader->weights, profile);
    reader->module = code_add_module(profile->code, &(Module){.kind = MODULE_LIBRARY, .path = ""});
}

static FrameId frame_named(Reader *reader, const char *name)
{
    Code *code = reader->importer.profile->code;
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(reader->frames, name, NULL, &known))
        return GPOINTER_TO_UINT(known);

    Function function = {.name = *name != '\0' ? name : "[unknown]", .module = reader->module};
    FrameId id = code_add_source_frame(code, &(Site){code_add_function(code, &function)});
    g_hash_table_insert(reader->frames, g_strdup(name), GUINT_TO_POINTER(id));
    return id;
}

static StackId stack_of(Reader *reader, char *frames)
{
    StackId stack = NO_ID;

    for (char *name = NULL; (name = strsep(&frames, ";")) != NULL;) {
        gboolean is_after_last_separator = *g_strstrip(name) == '\0' && frames == NULL;
        if (!is_after_last_separator || stack == NO_ID)
            stack =
                code_add_stack(reader->importer.profile->code, stack, frame_named(reader, name));
    }
    return stack;
}

/* A weight that is no number of samples, such as one in seconds, counts as a single hit. How many
 * samples are behind it is unknown, so no sampling error can be stated. */
static void add_sample(Reader *reader, StackId stack, double weight)
{
    gboolean is_count = weight == floor(weight) && weight < (1 << SAMPLE_HITS_BITS);
    Sample sample = {.stack = stack, .hits = is_count ? (guint)weight : 1};
    if (!is_count)
        reader->metric->origin = ORIGIN_EXACT;

    guint64 period = folded_weights_in_steps(is_count ? 1 : weight, reader->metric);
    if (period > 0)
        importer_add_sample(&reader->importer, reader->thread, reader->metric, period, sample);
    else
        reader->vanished_weights++;
}

static gboolean read_line(Reader *reader, char *line)
{
    double weight = 0;
    char *word = find_weight(line, &weight);
    if (word == NULL)
        return FALSE;

    *word = '\0';
    reader->always_has_two_weights &= find_weight(g_strchomp(line), &(double){0}) != NULL;
    if (weight < FOLDED_SMALLEST_WEIGHT) {
        reader->vanished_weights += weight > 0;
        return TRUE;
    }

    if (reader->thread == NULL)
        begin_process(reader);
    add_sample(reader, stack_of(reader, line), weight);
    return TRUE;
}

static FoldedWeights survey_weights(const Input *input)
{
    g_auto(TextLines) lines;
    FoldedWeights weights = {0};

    for (text_lines_init(&lines, input); text_lines_advance(&lines);) {
        double weight = 0;
        if (!is_blank_or_comment(lines.line->str) && find_weight(lines.line->str, &weight) != NULL)
            folded_weights_note(&weights, weight);
    }
    return weights;
}

static void warn_of_weights(const Reader *reader)
{
    const char *path = reader->importer.input->path;

    if (reader->always_has_two_weights)
        profile_warn(reader->importer.profile, "damaged",
                     _("%s: every line ends with two numbers, as in a comparison of two profiles; "
                       "the second was taken as the weight"),
                     path);
    if (reader->vanished_weights > 0)
        profile_warn(
            reader->importer.profile, "damaged",
            ngettext("%s: %u weight is too small to add to the others, and was left out",
                     "%s: %u weights are too small to add to the others, and were left out",
                     reader->vanished_weights),
            path, reader->vanished_weights);
}

static gboolean read_folded(const Input *input, Profile *profile, GError **error)
{
    g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(TextLines) lines;
    Reader reader = {
        .frames = frames, .weights = survey_weights(input), .always_has_two_weights = TRUE};
    importer_init(&reader.importer, input, profile);

    for (text_lines_init(&lines, input); text_lines_advance(&lines);) {
        char *line = lines.line->str;
        if (lines.is_too_long || (!is_blank_or_comment(line) && !read_line(&reader, line)))
            importer_skip_line(&reader.importer, lines.number);
    }

    gboolean is_read =
        importer_finish(&reader.importer,
                        _("a line of folded stacks must look like \"main;solve 1234\", have a "
                          "weight of at least 1e-18, and be at most 1 MiB long"),
                        error);
    if (is_read)
        warn_of_weights(&reader);
    importer_clear(&reader.importer);
    return is_read;
}

const Format folded_format = {recognises, read_folded, .is_foreign = TRUE};
