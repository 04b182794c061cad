#include "import/short/short_file_reader.h"

#include "format/header.h"
#include "format/procmon_format.h"
#include "format/short_file.h"
#include "import/procmon/procmon_reader.h"
#include "import/vprof/capture_reader.h"

#include <glib/gi18n.h>

#define PROCMON_FIRST_LINE "# " PROCMON_KEY_VERSION ": 1\n"

typedef struct Member {
    struct Member *earlier; /* With the same pid. */
    guint64 start_boot_ns;
    GString *capture;
    GString *procmon;
    gboolean has_columns;
    gboolean has_moved;
} Member;

typedef struct {
    GPtrArray *members;
    GHashTable *latest; /* By pid, which the kernel uses again. */
} Members;

static gboolean recognises(const Input *head)
{
    return head->size >= SHORT_FILE_MAGIC_SIZE &&
           memcmp(head->bytes, SHORT_FILE_MAGIC, SHORT_FILE_MAGIC_SIZE) == 0;
}

static void member_free(gpointer data)
{
    Member *member = data;
    g_string_free(member->capture, TRUE);
    g_string_free(member->procmon, TRUE);
    g_free(member);
}

static void add_member(const Members *all, const ShortEntry *header)
{
    Member *member = g_new0(Member, 1);
    member->earlier = g_hash_table_lookup(all->latest, GUINT_TO_POINTER(header->pid));
    member->start_boot_ns = header->start_boot_ns;
    member->capture = g_string_new_len(header->bytes, (gssize)header->size);
    member->procmon = g_string_new(PROCMON_FIRST_LINE);

    g_ptr_array_add(all->members, member);
    g_hash_table_insert(all->latest, GUINT_TO_POINTER(header->pid), member);
}

/* Processes in separate containers can have one pid at one time. */
static Member *find_member(const Members *all, const ShortEntry *entry)
{
    Member *member = g_hash_table_lookup(all->latest, GUINT_TO_POINTER(entry->pid));
    while (member != NULL && entry->part != SHORT_PART_SIGNAL &&
           member->start_boot_ns != entry->start_boot_ns)
        member = member->earlier;
    return member;
}

static void add_entry(const Members *all, const ShortEntry *entry)
{
    Member *member = find_member(all, entry);
    if (member == NULL) {
        if (entry->part == SHORT_PART_CAPTURE_HEADER)
            add_member(all, entry);
        return;
    }

    gboolean is_first_columns = entry->part == SHORT_PART_PROCMON_COLUMNS && !member->has_columns;
    if (entry->part == SHORT_PART_CAPTURE)
        g_string_append_len(member->capture, entry->bytes, (gssize)entry->size);
    else if (entry->part == SHORT_PART_PROCMON || entry->part == SHORT_PART_SIGNAL ||
             is_first_columns)
        g_string_append_len(member->procmon, entry->bytes, (gssize)entry->size);

    member->has_columns |= is_first_columns;
    member->has_moved |= entry->part == SHORT_PART_MOVED;
}

static gboolean gather(const Input *input, const Members *all, Profile *profile, GError **error)
{
    const char *end = input->bytes + input->size;
    const char *next = input->bytes;
    gsize intact_size = 0;

    for (ShortEntry entry; short_entry_take(&next, end, &entry);) {
        if (entry.version > SHORT_FILE_VERSION)
            return format_refuse_newer(input, entry.version, SHORT_FILE_VERSION, error);
        intact_size += SHORT_ENTRY_HEAD_SIZE + entry.size;
        add_entry(all, &entry);
    }

    if (intact_size < input->size)
        profile_warn(profile, "damaged",
                     _("%s: the file is damaged or cut off, so some short processes may be "
                       "missing or incomplete"),
                     input->path);
    return TRUE;
}

/* Those have been read by now. A process cannot say here that it has moved if it is under a limit
 * on file sizes, or has gone on with an earlier release's collector. */
static gboolean has_own_files(const Member *member, const Profile *profile)
{
    CaptureHeader header;
    if (member->has_moved)
        return TRUE;
    if (!capture_header_decode(member->capture->str, member->capture->len, &header))
        return FALSE;

    ProcessKey key = {header.host, header.pid, header.start_boot_ns / 1000};
    const Process *process = profile_find_process(profile, &key);
    return process != NULL && process->has_capture;
}

static void read_as(const Format *format, const GString *bytes, const Input *whole,
                    Profile *profile)
{
    g_autoptr(GError) error = NULL;
    Input input = *whole;
    input.bytes = bytes->str;
    input.size = bytes->len;

    if (!format->read(&input, profile, &error))
        profile_warn(profile, "unusable-input", "%s", error->message);
}

static gboolean read_short_file(const Input *input, Profile *profile, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(member_free);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    if (!gather(input, &(Members){members, latest}, profile, error))
        return FALSE;

    for (guint i = 0; i < members->len && !g_cancellable_is_cancelled(input->cancellable); i++) {
        const Member *member = members->pdata[i];
        if (has_own_files(member, profile))
            continue;
        read_as(&capture_format, member->capture, input, profile);
        read_as(&procmon_format, member->procmon, input, profile);
    }
    return TRUE;
}

const Format short_file_format = {recognises, read_short_file};
