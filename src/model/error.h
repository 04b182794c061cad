/* The domain of VProf's own errors. */
#pragma once

#include <glib.h>

#define VPROF_ERROR vprof_error_quark()

typedef enum {
    VPROF_ERROR_INPUT,
    VPROF_ERROR_USAGE,
    VPROF_ERROR_OUTPUT,
    VPROF_ERROR_REGRESSION,
} VprofError;

GQuark vprof_error_quark(void);

/* Sets the error and returns FALSE, so that a function can fail in one statement. */
gboolean vprof_fail(GError **error, VprofError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
