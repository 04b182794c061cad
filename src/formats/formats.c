#include "formats/formats.h"

#include "formats/capture_reader.h"
#include "formats/procmon_reader.h"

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
