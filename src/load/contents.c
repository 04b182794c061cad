#include "load/contents.h"

#include "import/vprof/bundle.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 64 * 1024, /* No intact file of ours ends in so many zeros. */
};

static gboolean is_zeros_at(int descriptor, char *chunk, guint64 offset)
{
    return pread(descriptor, chunk, CHUNK_SIZE, (off_t)offset) == CHUNK_SIZE && chunk[0] == 0 &&
           memcmp(chunk, chunk + 1, CHUNK_SIZE - 1) == 0;
}

/* Forwards, because the zeros can be many times more than the data. */
static guint64 measure_open_file(int descriptor, guint64 size)
{
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    if (!is_zeros_at(descriptor, chunk, size - CHUNK_SIZE))
        return size;

    for (guint64 end = CHUNK_SIZE; end < size; end += CHUNK_SIZE) {
        if (is_zeros_at(descriptor, chunk, end - CHUNK_SIZE))
            return end;
    }
    return size;
}

guint64 contents_measure(const char *path, const Format *format, guint64 size)
{
    /* Another profiler's histogram may well end in zeros. */
    gboolean is_ours = !format->is_foreign || format == &merged_format;
    int descriptor = is_ours && size > CHUNK_SIZE ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return size;

    guint64 useful_size = measure_open_file(descriptor, size);
    close(descriptor);
    return useful_size;
}

static char *read_beginning(const char *path, gsize wanted, gsize *size, GError **error)
{
    g_autofree char *bytes = g_try_malloc0(wanted + 1);
    if (bytes == NULL) {
        vprof_fail(error, VPROF_ERROR_INPUT, "%s: %s", path, g_strerror(ENOMEM));
        return NULL;
    }

    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
    gboolean is_read = stream != NULL && g_input_stream_read_all(G_INPUT_STREAM(stream), bytes,
                                                                 wanted, size, NULL, error);
    return is_read ? g_steal_pointer(&bytes) : NULL;
}

/* Not mapped: a file that shrank meanwhile would then crash us. */
char *contents_read(const char *path, const Format *format, gsize *size, GError **error)
{
    GStatBuf status;
    guint64 whole_size = g_stat(path, &status) == 0 ? status.st_size : 0;
    guint64 useful_size = contents_measure(path, format, whole_size);
    if (useful_size < whole_size)
        return read_beginning(path, useful_size, size, error);

    char *bytes = NULL;
    g_file_get_contents(path, &bytes, size, error);
    return bytes;
}
