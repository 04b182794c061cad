/* Fuzzes the small parsers: of symbols, of source files, and of what /proc says. */

#include "binary/demangle.h"
#include "format/proc_row.h"
#include "format/proc_text.h"
#include "fuzz/target.h"
#include "model/profile.h"

static void read_as_source(const uint8_t *bytes, size_t size)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    sources_add_stored(profile->sources, "a.c", copy, FALSE);

    const SourceFile *file = sources_read(profile->sources, "a.c");
    for (guint line = 1; line <= file->lines->len; line++)
        g_assert_true(g_utf8_validate(source_file_line(file, line), -1, NULL));
}

static void read_as_proc_file(const char *text)
{
    ProcmonRow row = {0};
    IoCounts counts = {0};
    proc_stat_number(text, PROC_STAT_WAIT_STATUS);
    proc_row_read_status(&row, text);
    proc_row_read_waits(&row, &(DiskWaitEstimate){0}, text, text, 1);
    io_counts_add(&counts, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup(size > 0 ? (const char *)bytes : "", size);

    /* The C++ demangler is libiberty's, and not ours to fuzz. */
    if (!g_str_has_prefix(text, "_Z"))
        g_free(demangle(text, size % 2));
    read_as_source(bytes, size);
    read_as_proc_file(text);
    return FUZZ_KEEP;
}
