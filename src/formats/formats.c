#include "formats/formats.h"

#include "formats/bundle.h"
#include "formats/capture_reader.h"
#include "formats/classic_reader.h"
#include "formats/folded_reader.h"
#include "formats/gmon_reader.h"
#include "formats/names_file.h"
#include "formats/perf_data_reader.h"
#include "formats/perf_script_reader.h"
#include "formats/procmon_reader.h"
#include "formats/trace/readers.h"
#include "model/error.h"

#include <glib/gi18n.h>

/* The looser a format is, the later it comes. */
static const Format *const formats[] = {
    &capture_format, &names_format,     &merged_format,      &classic_format,
    &gmon_format,    &perf_data_format, &otf2_format,        &procmon_format,
    &sddf_format,    &picl_format,      &perf_script_format, &folded_format,
};

const Format *format_in_row(guint row)
{
    return row < G_N_ELEMENTS(formats) ? formats[row] : NULL;
}

const Format *format_recognise(const Input *head)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i]->recognises(head))
            return formats[i];
    }
    return NULL;
}

gboolean format_is_preferred(const Format *format, const Format *other)
{
    if (format->is_foreign != other->is_foreign)
        return other->is_foreign;

    gsize first = 0;
    while (formats[first] != format && formats[first] != other)
        first++;
    return formats[first] != other;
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
