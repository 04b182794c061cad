#include "import/format_table.h"

#include "import/classic/classic_reader.h"
#include "import/folded/folded_reader.h"
#include "import/gprof/gmon_reader.h"
#include "import/perf/perf_data_reader.h"
#include "import/perf/perf_script_reader.h"
#include "import/procmon/procmon_reader.h"
#include "import/short/short_file_reader.h"
#include "import/trace/readers.h"
#include "import/vprof/bundle.h"
#include "import/vprof/capture_reader.h"
#include "import/vprof/names_file.h"

/* The looser a format is, the later it comes. */
static const Format *const formats[] = {
    &capture_format, &short_file_format,  &names_format,  &merged_format,  &classic_format,
    &gmon_format,    &perf_data_format,   &otf2_format,   &procmon_format, &sddf_format,
    &picl_format,    &perf_script_format, &folded_format,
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
