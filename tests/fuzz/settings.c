/* Fuzzes what the collector parses as it starts: lists of events, the names of functions, and the
 * rank. The first line is what a user has typed, and the rest a symbol. */

#include "events/event_list.h"
#include "events/function_name.h"
#include "format/format.h"
#include "format/rank.h"
#include "fuzz/target.h"

#include <glib.h>

enum {
    NAME_SIZE = 64,
};

static void read_as_events(const char *text)
{
    EventList list;
    event_list_parse(&list, text);
    g_assert_cmpuint(list.count, <=, EVENT_LIST_CAPACITY);

    for (size_t i = 0; i < list.count; i++) {
        uint64_t threshold = event_threshold(&list.events[i], 0);
        g_assert_true(threshold > 0 && threshold <= INT32_MAX);
    }
}

static void read_as_environment(const char *text)
{
    g_auto(GStrv) environment = g_strsplit(text, " ", -1);
    g_assert_cmpint(rank_of_program("program", environment).rank, >=, CAPTURE_NO_RANK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup(size > 0 ? (const char *)bytes : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
    if (g_strv_length(lines) < 2)
        return FUZZ_DISCARD;

    char name[NAME_SIZE];
    read_as_events(lines[0]);
    read_as_environment(lines[0]);
    function_name_matches(lines[0], lines[1]);
    if (function_name_spell(lines[1], name, sizeof name))
        g_assert_cmpuint(strlen(name), <, sizeof name);
    return FUZZ_KEEP;
}
