/* SDDF says how records are written, and a vocabulary what they mean. */
#pragma once

#include "import/sddf/sddf_parser.h"

typedef struct {
    gpointer (*begin)(ImportedTrace *imported);

    /* Sees the first record of a descriptor, and may set the descriptor's meaning and site. */
    gboolean (*claims)(gpointer state, const SddfParser *parser);

    /* FALSE once it has stopped the imported trace. */
    gboolean (*read)(gpointer state, const SddfParser *parser);

    /* Frees the state. */
    void (*end)(gpointer state);
} SddfVocabulary;

extern const SddfVocabulary sddf_own_vocabulary;
extern const SddfVocabulary sddf_pvm_vocabulary;
extern const SddfVocabulary sddf_paragraph_vocabulary;

#define SDDF_BAD_TIME N_("the record's time is missing or out of range")
