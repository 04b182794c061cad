#include "import/formats.h"

#include "model/error.h"

#include <glib/gi18n.h>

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

void format_warn_of_missing_end(const Input *input, Profile *profile, Process *process)
{
    process->file_without_end = strings_text(profile->strings, input->path);
}

void format_warn_of_cut(const Input *input, Profile *profile)
{
    profile_warn(profile, "cut-off",
                 _("%s: the file is cut off at byte %zu; what comes before was loaded"),
                 input->path, input->size);
}

void format_warn_of_damage(const Input *input, Profile *profile, gsize offset)
{
    profile_warn(profile, "damaged",
                 _("%s: the file is damaged at byte %zu; what comes before was loaded"),
                 input->path, offset);
}
