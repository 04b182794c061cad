/* Takes a file's bytes through their reader, the analyses and every report, and aborts if a rule
 * that holds for any input is broken. It opens no file that the bytes name. */
#pragma once

#include "import/formats.h"

/* NULL if no reader takes the bytes from memory. */
const Format *exercise_recognise(const guint8 *bytes, gsize size);

/* Read and named. NULL if the file is refused. */
Profile *exercise_read(const Format *format, const guint8 *bytes, gsize size);

/* Likewise by way of a bundle, as in a large run. NULL for a format that bundles do not parse. */
Profile *exercise_read_bundled(const Format *format, const guint8 *bytes, gsize size);

void exercise_reports(const Profile *profile);
