/* Reads ASCII SDDF, Pablo's self-defining format, a record at a time. It knows no kind of record:
 * the file's own descriptors say which fields each has. */
#pragma once

#include "import/sddf/sddf_scanner.h"

enum {
    SDDF_MOST_FIELDS = 256,
    SDDF_MOST_DIMENSIONS = 8,
};

typedef struct {
    char *name;
    gboolean is_text;
    guint dimension_count;
} SddfField;

typedef struct {
    char *name; /* In lower case. */
    GArray *fields;

    /* For whoever reads its records, and zero at first. */
    gconstpointer vocabulary;
    gconstpointer meaning;
    TraceSiteId site;
} SddfDescriptor;

/* A scalar is an array of one. */
typedef struct {
    guint first;
    guint count;
} SddfValue;

typedef struct {
    SddfScanner scanner;
    GHashTable *descriptors;
    guint descriptor_count;

    /* The latest record. */
    SddfDescriptor *descriptor;
    guint line;
    SddfValue values[SDDF_MOST_FIELDS];
    GArray *numbers; /* SddfNumbers. For a text, `whole` is where it starts in `texts`. */
    GString *texts;
} SddfParser;

SddfParser *sddf_parser_new(ImportedTrace *imported);
void sddf_parser_free(SddfParser *parser);

/* FALSE at the end, and at damage, of which the imported trace is told. */
gboolean sddf_parser_advance(SddfParser *parser);

/* These ask the latest record. Names are in any letter case, and NULL names no field. */
gboolean sddf_has(const SddfParser *parser, const char *field);
guint sddf_count(const SddfParser *parser, const char *field);
gint64 sddf_whole_at(const SddfParser *parser, const char *field, guint index, gint64 fallback);
const char *sddf_text_at(const SddfParser *parser, const char *field, guint index); /* Or "". */
double sddf_real(const SddfParser *parser, const char *field);                      /* Or NAN. */

/* Stops the imported trace unless the record has the field. */
gboolean sddf_require(const SddfParser *parser, const char *field);

/* Stops the imported trace at the record's line. */
gboolean sddf_refuse(const SddfParser *parser, const char *cause);

static inline gint64 sddf_whole(const SddfParser *parser, const char *field, gint64 fallback)
{
    return sddf_whole_at(parser, field, 0, fallback);
}

static inline const char *sddf_text(const SddfParser *parser, const char *field)
{
    return sddf_text_at(parser, field, 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SddfParser, sddf_parser_free)
