#include "load/probe.h"

#include "format/header.h"
#include "format/procmon_writer.h"
#include "import/format_table.h"
#include "import/vprof/capture_reader.h"
#include "load/contents.h"
#include "load/pipeline.h"
#include "load/refusal.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    PATHS_PER_TASK = 64,
};

static gssize read_head(const char *path, char head[FORMAT_HEAD_SIZE])
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;

    gssize size = read(descriptor, head, FORMAT_HEAD_SIZE);
    int saved_errno = errno;
    close(descriptor);
    errno = saved_errno;
    return size;
}

static char *name_procmon_file(const Input *head)
{
    char storage[NAME_MAX + 1];
    Buffer name = BUFFER_OVER(storage);
    CaptureHeader header;

    if (!capture_header_decode(head->bytes, head->size, &header) ||
        strchr(header.host, '/') != NULL)
        return NULL;
    procmon_add_file_name(&name, &header);
    return g_strdup(buffer_as_text(&name));
}

static ProbeKind probe_file(Probe *probe)
{
    char bytes[FORMAT_HEAD_SIZE];
    gssize size = read_head(probe->path, bytes);
    probe->cause = errno;
    if (size <= 0)
        return size < 0 ? PROBE_UNREADABLE : PROBE_EMPTY;
    if (size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0)
        return PROBE_PROGRAM;

    Input head = {probe->path, bytes, size};
    probe->format = format_recognise(&head);
    if (probe->format == &capture_format)
        probe->procmon_name = name_procmon_file(&head);
    if (probe->format == NULL) {
        probe->refusal = refusal_explain(&head);
        return PROBE_UNKNOWN;
    }

    probe->size = contents_measure(probe->path, probe->format, probe->size);
    return PROBE_DATA;
}

static ProbeKind probe_path(Probe *probe)
{
    struct stat status;
    if (stat(probe->path, &status) != 0) {
        probe->cause = errno;
        gboolean is_there = errno == EIO || errno == ESTALE || lstat(probe->path, &status) == 0;
        return is_there ? PROBE_UNREADABLE : PROBE_ABSENT;
    }

    probe->device = status.st_dev;
    probe->inode = status.st_ino;
    probe->size = status.st_size;
    if (S_ISREG(status.st_mode))
        return probe_file(probe);
    return S_ISDIR(status.st_mode) ? PROBE_FOLDER : PROBE_SPECIAL;
}

static gpointer probe_some(guint task, gpointer data)
{
    GArray *probes = data;
    guint end = MIN((task + 1) * PATHS_PER_TASK, probes->len);

    for (guint i = task * PATHS_PER_TASK; i < end; i++) {
        Probe *probe = &g_array_index(probes, Probe, i);
        probe->kind = probe_path(probe);
    }
    return probes;
}

static void clear_probe(gpointer probe)
{
    g_free(((Probe *)probe)->procmon_name);
}

GArray *probe_paths(const char *const *paths, guint count)
{
    GArray *probes = g_array_sized_new(FALSE, FALSE, sizeof(Probe), count);
    g_array_set_clear_func(probes, clear_probe);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(probes, &(Probe){paths[i]}, 1);

    if (count <= PATHS_PER_TASK)
        return probe_some(0, probes);
    pipeline_run(&(Pipeline){(count - 1) / PATHS_PER_TASK + 1, probe_some, .data = probes});
    return probes;
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *probe_list_folder(const char *path)
{
    /* Not GDir, which loses errno. */
    DIR *folder = opendir(path);
    if (folder == NULL)
        return NULL;

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            g_ptr_array_add(paths, g_build_filename(path, entry->d_name, NULL));
    }
    closedir(folder);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}
