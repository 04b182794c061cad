#include "binary/decoder.h"

#include <capstone.h>
#include <elf.h>

#if CS_API_MAJOR < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#endif

enum {
    ARM64_INSTRUCTION_SIZE = 4,
};

typedef struct {
    Decoder decoder;
    csh handle;
    cs_insn *instruction;
} Capstone;

/* A branch with a single operand that is a number. */
static guint64 target_of(const Capstone *self)
{
    const cs_insn *instruction = self->instruction;
    const char *operand = instruction->op_str + (instruction->op_str[0] == '#');
    guint64 target = 0;

    if (g_str_has_prefix(operand, "0x") && (cs_insn_group(self->handle, instruction, CS_GRP_JUMP) ||
                                            cs_insn_group(self->handle, instruction, CS_GRP_CALL)))
        g_ascii_string_to_unsigned(operand + strlen("0x"), 16, 0, G_MAXUINT64, &target, NULL);
    return target;
}

static gboolean decode(Decoder *decoder, const guint8 *bytes, gsize size, guint64 address,
                       Decoded *result)
{
    Capstone *self = (Capstone *)decoder;
    if (!cs_disasm_iter(self->handle, &bytes, &size, &address, self->instruction))
        return FALSE;

    result->size = self->instruction->size;
    result->target = target_of(self);
    g_snprintf(result->text, sizeof result->text, "%-7s %s", self->instruction->mnemonic,
               self->instruction->op_str);
    g_strchomp(result->text);
    return TRUE;
}

static void free_capstone(Decoder *decoder)
{
    Capstone *self = (Capstone *)decoder;
    cs_free(self->instruction, 1);
    cs_close(&self->handle);
    g_free(self);
}

Decoder *decoder_capstone_new(guint machine)
{
    csh handle = 0;
    if (machine != EM_AARCH64 || cs_open(CS_ARCH_AARCH64, CS_MODE_ARM, &handle) != CS_ERR_OK)
        return NULL;
    cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);

    Capstone *self = g_new(Capstone, 1);
    *self = (Capstone){{decode, free_capstone, ARM64_INSTRUCTION_SIZE}, handle, cs_malloc(handle)};
    return &self->decoder;
}
