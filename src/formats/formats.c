#include "formats/formats.h"

#include "formats/capture_reader.h"
#include "formats/procmon_reader.h"
#include "model/error.h"

#include <glib/gi18n.h>

static const Format *const formats[] = {
    &capture_format,
    &procmon_format,
};

const Format *format_recognise(const Input *head)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i]->recognises(head))
            return formats[i];
    }
    return NULL;
}

gboolean format_refuse_newer(const Input *input, guint version, guint newest_known, GError **error)
{
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("%s: the file has format version %u, and this VProf reads up to "
                        "version %u; open it with a newer VProf"),
                      input->path, version, newest_known);
}

gboolean format_refuse_second_copy(const Input *input, GError **error)
{
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("%s: left out, because another file holds the same process"), input->path);
}

void format_warn_of_missing_end(const Input *input, Profile *profile, const Process *process)
{
    profile_warn(profile, "incomplete",
                 _("%s: the recording has no end: process %u was killed or is still running, "
                   "or the file is cut off"),
                 input->path, process->key.pid);
}
