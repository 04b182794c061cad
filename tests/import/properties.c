/* Seeded properties that hold for every format: a cut gives a prefix, damage does no harm, and the
 * order of the files does not matter. */

#include "fuzz/examples.h"
#include "fuzz/exercise.h"
#include "import/vprof/names_file.h"
#include "support/json_report.h"

enum {
    MOST_CUTS = 400,
    DAMAGED_COPIES = 150,
};

static GArray *find_examples(void)
{
    return examples_find(g_getenv("VPROF_SOURCE"));
}

static guint64 count_samples(const Profile *profile)
{
    guint64 count = 0;

    for (guint i = 0; profile != NULL && i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        count += process->readings->len;
        for (guint j = 0; j < process->threads->len; j++) {
            const GPtrArray *series = ((const Thread *)process->threads->pdata[j])->series;
            for (guint k = 0; k < series->len; k++)
                count += series_length(series->pdata[k]);
        }
    }
    return count;
}

static void check_cuts(const Example *example)
{
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(example->bytes, &size);
    g_autoptr(Profile) whole = exercise_read(example->format, bytes, size);
    g_assert_nonnull(whole);

    for (gsize cut = 1; cut < size; cut += size / MOST_CUTS + 1) {
        if (exercise_recognise(bytes, cut) != example->format)
            continue;
        g_autoptr(Profile) part = exercise_read(example->format, bytes, cut);
        g_assert_cmpuint(count_samples(part), <=, count_samples(whole));
        if (part != NULL)
            exercise_reports(part);
    }
}

static void test_any_cut_is_read_or_refused(void)
{
    g_autoptr(GArray) examples = find_examples();
    for (guint i = 0; i < examples->len; i++)
        check_cuts(&g_array_index(examples, Example, i));
}

/* Digits and high bytes make the large counts and lengths. */
static void damage(GByteArray *bytes, GRand *random)
{
    guint at = g_rand_int_range(random, 0, (gint32)bytes->len);
    guint length = g_rand_int_range(random, 1, (gint32)MIN(bytes->len - at, 12) + 1);

    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        bytes->data[at] = g_rand_int(random);
        break;
    case 1:
        memset(bytes->data + at, '9', length);
        break;
    case 2:
        memset(bytes->data + at, G_MAXUINT8, length);
        break;
    default:
        g_byte_array_remove_range(bytes, at, MIN(length, bytes->len - 1));
    }
}

static void test_damage_does_no_harm(void)
{
    g_autoptr(GArray) examples = find_examples();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint i = 0; i < examples->len * DAMAGED_COPIES; i++) {
        const Example *example = &g_array_index(examples, Example, i % examples->len);
        g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(g_bytes_ref(example->bytes));
        damage(bytes, random);
        damage(bytes, random);

        const Format *format = exercise_recognise(bytes->data, bytes->len);
        g_autoptr(Profile) profile =
            format != NULL ? exercise_read(format, bytes->data, bytes->len) : NULL;
        if (profile != NULL)
            exercise_reports(profile);

        g_autoptr(Profile) bundled = exercise_read_bundled(format, bytes->data, bytes->len);
        if (bundled != NULL)
            exercise_reports(bundled);
    }
}

static void write_random_stacks(const char *path, GRand *random)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int line = 0; line < 200; line++) {
        g_string_append(text, "main");
        for (int depth = g_rand_int_range(random, 0, 6); depth > 0; depth--)
            g_string_append_printf(text, ";f%d(int, int)", g_rand_int_range(random, 0, 4));
        g_string_append_printf(text, " %d\n", g_rand_int_range(random, 1, 1000));
    }
    write_file(path, text->str);
}

static void test_folded_stacks_merge_in_any_order_and_are_written_as_read(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    write_random_stacks("a", random);
    write_random_stacks("b", random);
    write_random_stacks("c", random);

    shell_ok(
        "cprof --format folded a b c > merged && cprof --format folded c a b | cmp - merged &&"
        " cprof --format folded merged | cmp - merged &&"
        " awk '{n = $NF; sub(/ [0-9]+$/, \"\"); sum[$0] += n} END {for (s in sum) print s, sum[s]}'"
        " a b c | sort | cmp - <(sort merged)");
}

static void add_random_names(Code *code, GRand *random)
{
    Module module = {.path = "/bin/solver", .build_id = "ab12", .text = {1, G_MAXUINT64}};
    module.found_path = module.path;
    ModuleId module_id = code_add_module(code, &module);

    for (guint64 i = 1; i <= 40; i++) {
        guint64 address = i << 50 | g_rand_int(random);
        FrameId id = code_add_frame(code, module_id, address);
        code_frame(code, id)->routine = (AddressRange){address - i, address + i};

        for (int depth = g_rand_int_range(random, 1, 4); depth > 0; depth--) {
            g_autofree char *name = g_strdup_printf("f%d", g_rand_int_range(random, 0, 9));
            const char *file = g_rand_boolean(random) ? name : NULL;
            FunctionId function = code_add_function(code, &(Function){name, module_id, file, 3});
            Site site = {function, code_function(code, function)->file, g_rand_int(random)};
            code_frame(code, id)->scope = code_add_scope(code, code_frame(code, id)->scope, &site);
        }
    }
}

static void assert_same_frame(const Code *first, const Code *second, FrameId id)
{
    const Frame *frame = code_frame(first, id);
    g_assert_cmpmem(&frame->routine, sizeof(AddressRange), &code_frame(second, id)->routine,
                    sizeof(AddressRange));
    g_assert_cmpuint(code_site_count(first, id), ==, code_site_count(second, id));

    for (guint depth = 0; depth < code_site_count(first, id); depth++) {
        const Site *a = code_site(first, id, depth);
        const Site *b = code_site(second, id, depth);
        g_assert_cmpstr(a->file, ==, b->file);
        g_assert_cmpuint(a->line, ==, b->line);
        g_assert_cmpstr(code_function(first, a->function)->name, ==,
                        code_function(second, b->function)->name);
    }
}

static void test_stored_names_are_read_as_written_up_to_any_cut(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Names) written = names_new();
    add_random_names(written->code, random);
    g_autoptr(GByteArray) file = names_file_begin(written->code, written->loops);
    names_file_end(file);
    guint most_frames = 0;

    for (guint size = NAMES_MAGIC_SIZE; size <= file->len; size++) {
        g_autoptr(Profile) profile = profile_new();
        g_autoptr(Names) names = names_new();
        g_autofree char *bytes = g_memdup2(file->data, size);
        g_assert_true(names_format.read(&(Input){"names", bytes, size, names}, profile, NULL));
        g_assert_cmpuint(profile->warnings->len, ==, size < file->len);

        g_assert_cmpuint(names->code->frames->len, >=, most_frames);
        most_frames = names->code->frames->len;
        for (FrameId id = 0; id < most_frames; id++)
            assert_same_frame(names->code, written->code, id);
    }
    g_assert_cmpuint(most_frames, ==, written->code->frames->len);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/properties/any-cut", test_any_cut_is_read_or_refused);
    g_test_add_func("/properties/damage", test_damage_does_no_harm);
    test_add("/properties/folded", test_folded_stacks_merge_in_any_order_and_are_written_as_read);
    g_test_add_func("/properties/stored-names",
                    test_stored_names_are_read_as_written_up_to_any_cut);
    return g_test_run();
}
