/* Fuzzes one row of the table of formats: the one that takes the file in VPROF_FUZZ_EXAMPLE. */

#include "fuzz/exercise.h"
#include "fuzz/target.h"

static const Format *format_of_example(void)
{
    static const Format *format;
    g_autofree char *bytes = NULL;
    gsize size = 0;

    if (format == NULL && g_file_get_contents(g_getenv("VPROF_FUZZ_EXAMPLE"), &bytes, &size, NULL))
        format = exercise_recognise((const guint8 *)bytes, size);
    g_assert_nonnull(format);
    return format;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (exercise_recognise(bytes, size) != format_of_example())
        return FUZZ_DISCARD;

    g_autoptr(Profile) profile = exercise_read(format_of_example(), bytes, size);
    if (profile != NULL)
        exercise_reports(profile);

    g_autoptr(Profile) bundled = exercise_read_bundled(format_of_example(), bytes, size);
    if (bundled != NULL)
        exercise_reports(bundled);
    return FUZZ_KEEP;
}
