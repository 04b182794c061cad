/* This goes by the text of each instruction. Unlike capstone's structures, that is the same in all
 * its versions. */

#include "binary/decoder.h"
#include "binary/loops/operation.h"
#include "binary/loops/operation_sve.h"

#include <elf.h>

enum {
    INSTRUCTION_SIZE = 4,
    MOST_OPERANDS = 10,
    BITS_IN_BYTE = 8,
    QUADWORD_BYTES = 16,
    WIDEST_SHIFT = 32,
};

/* x0 to x18, x30, and all vector registers but v8 to v15. */
#define CALL_CLOBBERS G_GUINT64_CONSTANT(0xffff00ff4007ffff)

typedef struct {
    gboolean is_number; /* The zero register is one. */
    gint64 number;
    Register name;
    guint bytes;
    gboolean is_packed;
    gboolean is_element; /* As v1.d[1]. */
    guint shift;         /* To the left. */
    gboolean is_mangled; /* By any other shift or extension. */
} Operand;

typedef struct {
    const char *mnemonic;
    Operand operands[MOST_OPERANDS];
    guint count;

    /* The positions of the operands in square brackets. `count` for both if there are none. */
    guint address_start;
    guint address_end;
    gboolean is_pre_indexed;
} Reading;

static guint bytes_of(char letter)
{
    switch (letter) {
    case 'b':
        return 1;
    case 'h':
        return 2;
    case 's':
    case 'w':
        return 4;
    case 'd':
    case 'x':
        return 8;
    case 'q':
        return QUADWORD_BYTES;
    default:
        return 0;
    }
}

static Operand parse_operand(const char *word)
{
    Operand operand = {.name = NO_REGISTER, .bytes = bytes_of(word[0])};
    char *rest = NULL;

    if (word[0] == '#' || g_ascii_isdigit(word[0])) {
        operand.is_number = TRUE;
        operand.number = (gint64)g_ascii_strtoull(word + (word[0] == '#'), NULL, 0);
    } else if (name_is_among(word, "xzr wzr")) {
        operand.is_number = TRUE;
    } else if (name_is_among(word, "sp wsp")) {
        operand.name = STACK_POINTER;
    } else if ((operand.bytes > 0 || word[0] == 'v') && g_ascii_isdigit(word[1])) {
        operand.name = g_ascii_strtoull(word + 1, &rest, 10) % GENERAL_REGISTER_COUNT;
        if (word[0] != 'x' && word[0] != 'w')
            operand.name += FIRST_VECTOR_REGISTER;
    }

    if (rest != NULL && rest[0] == '.') {
        guint lanes = g_ascii_strtoull(rest + 1, &rest, 10);
        operand.bytes = MAX(lanes, 1) * bytes_of(rest[0]);
        operand.is_packed = lanes > 1;
        operand.is_element = lanes == 0;
    }
    return operand;
}

/* TRUE if the word is a shift or an extension of the operand before it. */
static gboolean parse_modifier(const char *word, Operand *operand)
{
    if (!name_is_among(word, "lsl* lsr* asr* ror* msl* sxt* uxt*"))
        return FALSE;

    const char *amount = strchr(word, '#');
    operand->shift = amount != NULL ? g_ascii_strtoull(amount + 1, NULL, 0) : 0;
    operand->is_mangled =
        !name_is_among(word, "lsl* sxtw* uxtw* sxtx* uxtx*") || operand->shift >= WIDEST_SHIFT;
    if (operand->is_mangled)
        operand->shift = 0;
    return TRUE;
}

/* Takes the text apart in place. */
static void parse(char *text, Reading *reading)
{
    char *rest = NULL;
    *reading = (Reading){strtok_r(text, " ", &rest), .address_start = MOST_OPERANDS};

    for (char *word; reading->count < MOST_OPERANDS && (word = strtok_r(NULL, ",", &rest));) {
        word += strspn(word, " {");
        gboolean opens = word[0] == '[';
        gboolean closes = (opens || reading->address_start < reading->count) && strchr(word, ']');
        if (opens)
            reading->address_start = reading->count;
        reading->is_pre_indexed |= strchr(word, '!') != NULL;
        word += opens;
        word[strcspn(word, "]}")] = '\0';

        if (reading->count == 0 || !parse_modifier(word, &reading->operands[reading->count - 1]))
            reading->operands[reading->count++] = parse_operand(word);
        if (closes)
            reading->address_end = reading->count;
    }
    if (reading->address_end <= reading->address_start)
        reading->address_start = reading->address_end = reading->count;
}

static RegisterSet registers_between(const Reading *reading, guint first, guint end)
{
    RegisterSet set = 0;
    for (guint i = first; i < MIN(end, reading->count); i++)
        set |= register_set_of(reading->operands[i].name);
    return set;
}

/* base + operand × sign. */
static Formula combine(Register base, const Operand *operand, gint64 sign)
{
    gint64 scale = sign * ((gint64)1 << operand->shift);
    if (operand->is_number)
        return formula_of(base, (gint64)((guint64)operand->number * scale));
    return formula_of_sum(base, operand->name, scale);
}

static void read_address(const Reading *reading, Operation *operation)
{
    const Operand *address = &reading->operands[reading->address_start];
    operation->memory = reading->address_end > reading->address_start + 1
                            ? combine(address->name, address + 1, 1)
                            : formula_of(address->name, 0);

    gboolean is_post_indexed = reading->address_end < reading->count;
    operation->writes_back =
        (reading->is_pre_indexed || is_post_indexed) && address->name < GENERAL_REGISTER_COUNT;
    operation->write_back =
        is_post_indexed ? combine(address->name, &reading->operands[reading->address_end], 1)
                        : operation->memory;
}

static guint size_of_access(const Reading *reading)
{
    const char *mnemonic = reading->mnemonic;
    char last = mnemonic[strlen(mnemonic) - 1];
    gboolean is_replicating = name_is_among(mnemonic, "ld1r ld2r ld3r ld4r");

    if (last == 'b' || last == 'h' || last == 'w')
        return reading->address_start * bytes_of(last);
    return reading->address_start * (is_replicating ? bytes_of('s') : reading->operands[0].bytes);
}

static void read_access(const Reading *reading, Operation *operation)
{
    const Operand *first = &reading->operands[0];
    RegisterSet data = registers_between(reading, 0, reading->address_start);
    read_address(reading, operation);
    operation->loads = reading->mnemonic[0] == 'l';
    operation->stores = !operation->loads;
    operation->access_size = size_of_access(reading);
    operation->writes = operation->loads ? data : 0;
    operation->reads = operation->stores || first->is_element ? data : 0;

    if (register_is_vector(first->name)) {
        operation->work = WORK_COPY;
        operation->addends = operation->reads;
        operation->adds_memory = operation->loads;
        if (first->bytes == QUADWORD_BYTES && operation->access_size >= QUADWORD_BYTES)
            operation->vector_bits = QUADWORD_BYTES * BITS_IN_BYTE;
    } else if (name_is_among(reading->mnemonic, "ldr ldur ldrsw ldursw")) {
        operation->assigned = first->name;
        operation->assignment = formula_of(THE_MEMORY_OPERAND, 0);
    } else if (name_is_among(reading->mnemonic, "str stur")) {
        operation->assigned = THE_MEMORY_OPERAND;
        operation->assignment = formula_of(first->name, 0);
    }
}

/* FALSE if it goes on to the next instruction. */
static gboolean read_flow(const Reading *reading, Operation *operation)
{
    const char *mnemonic = reading->mnemonic;

    if (name_is_among(mnemonic, "b.* cbz cbnz tbz tbnz"))
        operation->flow = FLOW_BRANCH;
    else if (name_is_among(mnemonic, "b"))
        operation->flow = FLOW_JUMP;
    else if (name_is_among(mnemonic, "bl blr*"))
        operation->flow = FLOW_CALL;
    else if (name_is_among(mnemonic, "ret* brk udf hlt"))
        operation->flow = FLOW_STOP;
    else if (name_is_among(mnemonic, "br bra*"))
        operation->flow = FLOW_INDIRECT_JUMP;
    else
        return FALSE;

    if (reading->count > 0)
        operation->target = reading->operands[reading->count - 1].number;
    operation->reads = registers_between(reading, 0, reading->count);
    operation->reads_flags = mnemonic[1] == '.';
    if (name_is_among(mnemonic, "b.eq b.ne"))
        operation->condition = mnemonic[2] == 'e' ? CONDITION_EQUAL : CONDITION_UNEQUAL;
    operation->writes = operation->flow == FLOW_CALL ? CALL_CLOBBERS : 0;
    return TRUE;
}

/* FALSE for what is not linear. */
static gboolean find_assignment(const Reading *reading, Formula *result)
{
    const char *mnemonic = reading->mnemonic;
    const Operand *first = &reading->operands[1];
    const Operand *last = &reading->operands[reading->count - 1];

    if (name_is_among(mnemonic, "mov movz sxtw adr adrp")) {
        *result = combine(NO_REGISTER, last, 1);
    } else if (name_is_among(mnemonic, "neg")) {
        *result = combine(NO_REGISTER, last, -1);
    } else if (name_is_among(mnemonic, "add adds sub subs") ||
               (name_is_among(mnemonic, "orr") && first->is_number)) {
        *result = combine(first->name, last, mnemonic[0] == 's' ? -1 : 1);
    } else if (name_is_among(mnemonic, "lsl sbfiz ubfiz") && first[1].is_number &&
               (guint64)first[1].number < WIDEST_SHIFT) {
        *result = formula_of_sum(NO_REGISTER, first->name, (gint64)1 << first[1].number);
    } else if (name_is_among(mnemonic, "mul smull umull madd smaddl umaddl")) {
        *result =
            (Formula){reading->count > 3 ? last->name : NO_REGISTER, first->name, first[1].name};
    } else {
        return FALSE;
    }
    return !last->is_mangled;
}

static Work vector_work_of(const char *mnemonic)
{
    if (name_is_among(mnemonic, "mov fmov dup ins umov smov ext zip* uzp* trn* tbl tbx rev*"))
        return WORK_COPY;
    if (name_is_among(mnemonic, "movi mvni"))
        return WORK_OTHER;
    if (name_is_among(mnemonic, "and orr orn eor bic bsl bit bif"))
        return WORK_BITWISE;
    if (name_is_among(mnemonic, "fadd* fsub fmadd fmsub fnmadd fnmsub fmla fmls fmax* fmin*"))
        return WORK_SUM;
    if (name_is_among(mnemonic, "fdiv"))
        return WORK_DIVIDE;
    if (name_is_among(mnemonic, "fsqrt"))
        return WORK_ROOT;
    return name_is_among(mnemonic, "f* scvtf ucvtf") ? WORK_FLOAT : WORK_VECTOR_INTEGER;
}

static void read_vector_work(const Reading *reading, Operation *operation)
{
    const Operand *last = &reading->operands[reading->count - 1];
    operation->work = vector_work_of(reading->mnemonic);
    operation->takes_extreme = name_is_among(reading->mnemonic, "fmin* fmax*");

    for (guint i = 0; i < reading->count && operation->work != WORK_COPY; i++) {
        if (reading->operands[i].is_packed)
            operation->vector_bits =
                MAX(operation->vector_bits, reading->operands[i].bytes * BITS_IN_BYTE);
    }

    /* Before version 5, capstone does not write this one as a move. */
    if (name_is_among(reading->mnemonic, "orr") && last->name == last[-1].name)
        operation->work = WORK_COPY;

    if (name_is_among(reading->mnemonic, "fmla fmls"))
        operation->addends = operation->writes;
    else if (name_is_among(reading->mnemonic, "fmadd fmsub fnmadd fnmsub"))
        operation->addends = register_set_of(last->name);
    else if (operation->work == WORK_SUM || operation->work == WORK_COPY ||
             name_is_among(reading->mnemonic, "add sub saddw* uaddw*"))
        operation->addends = operation->reads;
    if (operation->work == WORK_DIVIDE)
        operation->divisor = last->name;
}

static void read_arithmetic(const Reading *reading, Operation *operation)
{
    const char *mnemonic = reading->mnemonic;
    gboolean only_compares = name_is_among(mnemonic, "cmp cmn tst ccmp ccmn fcmp* fccmp*");
    gboolean keeps_target =
        reading->operands[0].is_element ||
        name_is_among(mnemonic, "fmla fmls mla mls smlal* umlal* bsl bit bif movk bfi bfxil");

    operation->writes = only_compares ? 0 : registers_between(reading, 0, 1);
    operation->reads =
        registers_between(reading, only_compares || keeps_target ? 0 : 1, reading->count);
    operation->writes_flags = only_compares || name_is_among(mnemonic, "adds subs ands bics negs");
    operation->compares_registers =
        name_is_among(mnemonic, "cmp") && reading->operands[1].shift == 0;
    operation->reads_flags =
        name_is_among(mnemonic, "cs* cinc cinv cneg ccm* fcsel fccmp* adc* sbc*");

    if ((operation->reads | operation->writes) & ~GENERAL_REGISTERS) {
        read_vector_work(reading, operation);
    } else if (name_is_among(mnemonic, "sdiv udiv")) {
        operation->work = WORK_INTEGER_DIVIDE;
        operation->divisor = reading->operands[reading->count - 1].name;
    } else if (find_assignment(reading, &operation->assignment)) {
        operation->assigned = reading->operands[0].name;
    }
}

static void read_text(char *text, Operation *operation)
{
    Reading reading;
    parse(text, &reading);

    if (reading.mnemonic == NULL || read_flow(&reading, operation))
        return;
    if (name_is_among(reading.mnemonic, "nop"))
        operation->work = WORK_PADDING;
    else if (reading.address_start < reading.count && name_is_among(reading.mnemonic, "ld* st*"))
        read_access(&reading, operation);
    else if (reading.address_start == reading.count && reading.count >= 2)
        read_arithmetic(&reading, operation);
}

void operations_read_arm64(const guint8 *bytes, AddressRange range, GArray *operations)
{
    g_autoptr(Decoder) decoder = decoder_new(EM_AARCH64, NULL);
    if (decoder == NULL)
        return;

    for (gsize at = 0; range.end - range.start - at >= INSTRUCTION_SIZE; at += INSTRUCTION_SIZE) {
        Operation operation = operation_at(range.start + at, INSTRUCTION_SIZE);
        Decoded decoded;
        guint32 word = 0;
        memcpy(&word, bytes + at, sizeof word);

        if (!operation_read_sve(GUINT32_FROM_LE(word), &operation) &&
            decoder->decode(decoder, bytes + at, INSTRUCTION_SIZE, operation.address, &decoded))
            read_text(decoded.text, &operation);
        g_array_append_val(operations, operation);
    }
}
