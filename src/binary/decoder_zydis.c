#include "binary/decoder.h"

#include <Zydis/Zydis.h>
#include <elf.h>

typedef struct {
    Decoder decoder;
    ZydisDecoder reader;
    ZydisFormatter formatter;
} Zydis;

static gboolean is_branch(const ZydisDecodedInstruction *instruction)
{
    return instruction->meta.category == ZYDIS_CATEGORY_CALL ||
           instruction->meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
           instruction->meta.category == ZYDIS_CATEGORY_COND_BR;
}

static const char *integer_suffix(guint bits)
{
    return bits == 8 ? "b" : bits == 16 ? "w" : bits == 32 ? "l" : bits == 64 ? "q" : "";
}

static const char *x87_suffix(const ZydisDecodedOperand *memory)
{
    guint bits = memory->size;
    switch (memory->element_type) {
    case ZYDIS_ELEMENT_TYPE_FLOAT32:
    case ZYDIS_ELEMENT_TYPE_FLOAT64:
    case ZYDIS_ELEMENT_TYPE_FLOAT80:
        return bits == 32 ? "s" : bits == 64 ? "l" : "t";
    case ZYDIS_ELEMENT_TYPE_INT:
        return bits == 16 ? "s" : bits == 32 ? "l" : "ll";
    default:
        return "";
    }
}

/* Whether its register says nothing of the size of its memory operand. */
static gboolean mixes_sizes(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_CRC32:
    case ZYDIS_MNEMONIC_CVTSI2SD:
    case ZYDIS_MNEMONIC_CVTSI2SS:
    case ZYDIS_MNEMONIC_VCVTSI2SD:
    case ZYDIS_MNEMONIC_VCVTSI2SS:
        return TRUE;
    default:
        return instruction->meta.category == ZYDIS_CATEGORY_SHIFT ||
               instruction->meta.category == ZYDIS_CATEGORY_ROTATE;
    }
}

/* Zydis' own suffixes make up mnemonics, such as vmovupsz, and are missing where they are needed.
 */
static const char *size_suffix(const ZydisDecodedInstruction *instruction,
                               const ZydisDecodedOperand *operands)
{
    const ZydisDecodedOperand *memory = NULL;
    gboolean has_register = FALSE;
    for (guint i = 0; i < instruction->operand_count_visible; i++) {
        has_register |= operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER;
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            memory = &operands[i];
    }

    if (memory == NULL || is_branch(instruction) ||
        instruction->meta.category == ZYDIS_CATEGORY_SETCC)
        return "";
    if (instruction->meta.category == ZYDIS_CATEGORY_X87_ALU)
        return x87_suffix(memory);

    gboolean is_plain = instruction->meta.isa_ext == ZYDIS_ISA_EXT_BASE && !has_register;
    return is_plain || mixes_sizes(instruction) ? integer_suffix(memory->size) : "";
}

/* Zydis writes "%zmm1 {rz-sae}" for the assembler's "{rz-sae}, %zmm1", and "%zmm3 {%k1}" for
 * "%zmm3{%k1}". */
static void place_braces(GString *operands)
{
    g_string_replace(operands, " {", "{", 0);
    const char *ending = strstr(operands->str, "sae}");
    const char *brace =
        ending != NULL ? g_strrstr_len(operands->str, ending - operands->str, "{") : NULL;
    const char *operand =
        brace != NULL ? g_strrstr_len(operands->str, brace - operands->str, "%") : NULL;
    if (operand == NULL)
        return;

    gssize length = ending + strlen("sae}") - brace;
    g_autofree char *rounding = g_strdup_printf("%.*s, ", (int)length, brace);
    g_string_erase(operands, brace - operands->str, length);
    g_string_insert(operands, operand - operands->str, rounding);
}

/* `text` is Zydis' own. It also leaves out the star that tells an indirect branch from a direct. */
static void lay_out(const char *text, const ZydisDecodedInstruction *instruction,
                    const ZydisDecodedOperand *operands, Decoded *result)
{
    const char *mnemonic = ZydisMnemonicGetString(instruction->mnemonic);
    const char *start = strstr(text, mnemonic);
    const char *space = start != NULL ? strchr(start, ' ') : NULL;
    if (space == NULL) {
        g_strlcpy(result->text, text, sizeof result->text);
        return;
    }

    g_autoptr(GString) rest = g_string_new(space + 1);
    if (strchr(rest->str, '{') != NULL)
        place_braces(rest);
    if (is_branch(instruction) && operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE &&
        strchr(rest->str, '*') == NULL)
        g_string_prepend_c(rest, '*');

    g_autofree char *prefixes = g_strndup(text, start - text);
    g_autofree char *head =
        g_strconcat(prefixes, mnemonic, size_suffix(instruction, operands), NULL);
    g_snprintf(result->text, sizeof result->text, "%-7s %s", head, rest->str);
}

static gboolean decode(Decoder *decoder, const guint8 *bytes, gsize size, guint64 address,
                       Decoded *result)
{
    const Zydis *self = (const Zydis *)decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&self->reader, bytes, size, &instruction, operands)))
        return FALSE;

    /* The register of a long nop is only a part of its encoding. */
    if (instruction.mnemonic == ZYDIS_MNEMONIC_NOP)
        instruction.operand_count_visible = MIN(instruction.operand_count_visible, 1);

    char text[DECODED_TEXT_SIZE];
    if (ZYAN_FAILED(ZydisFormatterFormatInstruction(&self->formatter, &instruction, operands,
                                                    instruction.operand_count_visible, text,
                                                    sizeof text, address, NULL)))
        return FALSE;

    ZyanU64 target = 0;
    if (is_branch(&instruction) && instruction.operand_count_visible > 0 &&
        operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operands[0].imm.is_relative)
        ZydisCalcAbsoluteAddress(&instruction, &operands[0], address, &target);

    result->size = instruction.length;
    result->target = target;
    lay_out(text, &instruction, operands, result);
    return TRUE;
}

static void free_zydis(Decoder *decoder)
{
    g_free(decoder);
}

static void set_up_formatter(ZydisFormatter *formatter)
{
    static const struct {
        ZydisFormatterProperty property;
        ZyanUPointer value;
    } settings[] = {
        {ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE},
        {ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE},
        {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED},
        {ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED},
        {ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED},
    };

    ZydisFormatterInit(formatter, ZYDIS_FORMATTER_STYLE_ATT);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        ZydisFormatterSetProperty(formatter, settings[i].property, settings[i].value);
}

Decoder *decoder_zydis_new(guint machine)
{
    if (machine != EM_X86_64 && machine != EM_386)
        return NULL;

    Zydis *self = g_new0(Zydis, 1);
    self->decoder = (Decoder){decode, free_zydis};
    if (machine == EM_386)
        ZydisDecoderInit(&self->reader, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
    else
        ZydisDecoderInit(&self->reader, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    set_up_formatter(&self->formatter);
    return &self->decoder;
}
