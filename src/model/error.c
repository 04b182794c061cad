#include "model/error.h"

#include "model/text.h"

GQuark vprof_error_quark(void)
{
    return g_quark_from_static_string("vprof-error-quark");
}

gboolean vprof_fail(GError **error, VprofError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* File names are bytes, but the message goes on to terminals, widgets and JSON. */
    g_autofree char *printable = text_make_printable_keeping(message, "\n");
    g_set_error_literal(error, VPROF_ERROR, (int)code, printable);
    return FALSE;
}
