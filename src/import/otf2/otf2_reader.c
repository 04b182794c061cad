#include "import/trace/readers.h"

#include "import/otf2/otf2_archive.h"
#include "model/error.h"

#include <glib/gi18n.h>

#define ANCHOR_MAGIC "OTF2"

enum {
    ANCHOR_MAGIC_OFFSET = 2, /* After a chunk's mark and the byte order. */
};

/* Of an archive's files, the anchor is the one to open. */
static gboolean recognises(const Input *head)
{
    return head->size >= ANCHOR_MAGIC_OFFSET + sizeof ANCHOR_MAGIC &&
           memcmp(head->bytes + ANCHOR_MAGIC_OFFSET, ANCHOR_MAGIC, sizeof ANCHOR_MAGIC) == 0;
}

static gboolean read_otf2(const Input *input, Profile *profile, GError **error)
{
#ifdef HAVE_OTF2
    g_autoptr(ImportedTrace) imported = imported_trace_new(input, profile);
    otf2_archive_read(imported);
    return imported_trace_finish(imported, error);
#else
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("%s: this is an OTF2 trace, and this VProf was built without libotf2"),
                      input->path);
#endif
}

const Format otf2_format = {recognises, read_otf2, .is_foreign = TRUE, .opens_file_itself = TRUE};
