/* Turns machine code into text, one instruction at a time, in the syntax of objdump, gdb and perf.
 */
#pragma once

#include <glib.h>

enum {
    DECODED_TEXT_SIZE = 256,
};

typedef struct {
    guint size;
    char text[DECODED_TEXT_SIZE];
    guint64 target; /* Of a direct call or jump; otherwise 0. */
} Decoded;

typedef struct Decoder Decoder;

/* The first member of each library's own state. */
struct Decoder {
    /* FALSE if the bytes begin with no instruction that it knows. */
    gboolean (*decode)(Decoder *decoder, const guint8 *bytes, gsize size, guint64 address,
                       Decoded *result);
    void (*free)(Decoder *decoder);
    guint fixed_size; /* Of every instruction; 0 where they vary. */
};

/* `machine` is as in an ELF header. Fails with a sentence for the user. */
Decoder *decoder_new(guint machine, GError **error);

/* NULL for a machine that the library does not know. Each is built only with its library. */
Decoder *decoder_zydis_new(guint machine);
Decoder *decoder_capstone_new(guint machine);

static inline void decoder_free(Decoder *decoder)
{
    decoder->free(decoder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)
