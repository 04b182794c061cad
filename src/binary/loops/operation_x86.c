#include "binary/loops/operation.h"

#include <Zydis/Zydis.h>

enum {
    BITS_IN_BYTE = 8,
    SMALLEST_VECTOR = 128,
    NUMBER_OF_RSP = 4,
    NUMBER_OF_RBP = 5,
    SMALLEST_ADDRESS_PART = 32,
};

/* rax, rcx, rdx, rsi, rdi, r8 to r11, and every vector register. */
#define CALL_CLOBBERS (~GENERAL_REGISTERS | 0x0fc7)

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    /* The operands that are written out, less the mask register of AVX-512. */
    const ZydisDecodedOperand *visible[ZYDIS_MAX_OPERAND_COUNT];
    guint count;
    guint widest_register; /* In bits, among the vector registers. */
} Reading;

static Register register_of(ZydisRegister name)
{
    Register whole = NO_REGISTER;

    switch (ZydisRegisterGetClass(name)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64:
        whole =
            ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name));
        if (whole == NUMBER_OF_RSP)
            return STACK_POINTER;
        return whole == NUMBER_OF_RBP ? FRAME_POINTER : whole;
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        return FIRST_VECTOR_REGISTER + ZydisRegisterGetId(name);
    default:
        return NO_REGISTER;
    }
}

static Register place_of(const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return THE_MEMORY_OPERAND;
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? register_of(operand->reg.value)
                                                        : NO_REGISTER;
}

static Formula address_of(const ZydisDecodedOperand *operand, const Operation *operation)
{
    Formula address = formula_of_sum(register_of(operand->mem.base),
                                     register_of(operand->mem.index), operand->mem.scale);
    address.offset = operand->mem.disp.value;
    if (operand->mem.base == ZYDIS_REGISTER_RIP)
        address.offset = (gint64)(operation->address + operation->size + address.offset);
    return address;
}

static void read_memory_operand(const ZydisDecodedOperand *operand, Operation *operation)
{
    operation->memory = address_of(operand, operation);
    operation->loads = (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    operation->stores = (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    operation->access_size = operand->size / BITS_IN_BYTE;
    operation->is_gather = register_is_vector(operation->memory.index);
    if (operation->is_gather)
        operation->memory.index = NO_REGISTER;
}

static void read_operands(Reading *reading, Operation *operation)
{
    for (guint i = 0; i < reading->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &reading->operands[i];
        gboolean is_visible = i < reading->instruction.operand_count_visible;
        Register place = place_of(operand);

        if (is_visible && operand->encoding != ZYDIS_OPERAND_ENCODING_MASK)
            reading->visible[reading->count++] = operand;
        if (is_visible && place == THE_MEMORY_OPERAND)
            read_memory_operand(operand, operation);
        if (register_is_vector(place))
            reading->widest_register =
                MAX(reading->widest_register,
                    ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value));

        /* What may not be written keeps its value. */
        if (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
            operation->reads |= register_set_of(place);
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            operation->writes |= register_set_of(place);
    }

    const ZydisAccessedFlags *flags = reading->instruction.cpu_flags;
    operation->reads_flags = flags != NULL && flags->tested != 0;
    operation->writes_flags = flags != NULL && (flags->modified | flags->set_0) != 0;
}

static void read_flow(const Reading *reading, Operation *operation)
{
    const ZydisDecodedInstruction *instruction = &reading->instruction;
    ZyanU64 target = 0;
    if (reading->count > 0 && reading->visible[0]->type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
        reading->visible[0]->imm.is_relative)
        ZydisCalcAbsoluteAddress(instruction, reading->visible[0], operation->address, &target);
    operation->target = target;

    if (instruction->meta.category == ZYDIS_CATEGORY_COND_BR) {
        operation->flow = FLOW_BRANCH;
        if (instruction->mnemonic == ZYDIS_MNEMONIC_JZ)
            operation->condition = CONDITION_EQUAL;
        if (instruction->mnemonic == ZYDIS_MNEMONIC_JNZ)
            operation->condition = CONDITION_UNEQUAL;
    } else if (instruction->meta.category == ZYDIS_CATEGORY_UNCOND_BR) {
        operation->flow = target != 0 ? FLOW_JUMP : FLOW_INDIRECT_JUMP;
    } else if (instruction->meta.category == ZYDIS_CATEGORY_CALL) {
        operation->flow = FLOW_CALL;
        operation->reads &= ~register_set_of(STACK_POINTER);
        operation->writes = CALL_CLOBBERS;
    } else if (instruction->meta.category == ZYDIS_CATEGORY_RET ||
               instruction->mnemonic == ZYDIS_MNEMONIC_UD2 ||
               instruction->mnemonic == ZYDIS_MNEMONIC_HLT ||
               instruction->mnemonic == ZYDIS_MNEMONIC_INT3) {
        operation->flow = FLOW_STOP;
    }
}

static gboolean has_equal_sources(const Reading *reading)
{
    if (reading->count < 2)
        return FALSE;

    Register last = place_of(reading->visible[reading->count - 1]);
    return last < REGISTER_COUNT && last == place_of(reading->visible[reading->count - 2]);
}

/* target + source × sign, where the source may be a number. */
static Formula combine(Register target, const ZydisDecodedOperand *source, gint64 sign)
{
    if (source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return formula_of(target, (gint64)(source->imm.value.u * sign));
    return formula_of_sum(target, place_of(source), sign);
}

static Formula multiply(const Reading *reading)
{
    const ZydisDecodedOperand *last = reading->visible[reading->count - 1];
    Formula product =
        formula_of_sum(NO_REGISTER, place_of(reading->visible[reading->count - 2]), 0);

    if (last->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        product.scale = last->imm.value.s;
    else
        product.factor = place_of(last);
    return product;
}

/* FALSE for what is not linear. */
static gboolean find_assignment(const Reading *reading, const Operation *operation, Formula *result)
{
    Register target = place_of(reading->visible[0]);
    const ZydisDecodedOperand *source = reading->visible[reading->count - 1];

    switch (reading->instruction.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
        *result = combine(NO_REGISTER, source, 1);
        return TRUE;
    case ZYDIS_MNEMONIC_LEA:
        *result = operation->memory;
        return TRUE;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
        *result =
            combine(target, source, reading->instruction.mnemonic == ZYDIS_MNEMONIC_ADD ? 1 : -1);
        return TRUE;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        *result = formula_of(target, reading->instruction.mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
        return TRUE;
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_NOT:
        *result = formula_of_sum(NO_REGISTER, target, -1);
        result->offset = reading->instruction.mnemonic == ZYDIS_MNEMONIC_NOT ? -1 : 0;
        return TRUE;
    case ZYDIS_MNEMONIC_SHL:
        *result = formula_of_sum(NO_REGISTER, target, 0);
        if (source->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
            source->imm.value.u >= SMALLEST_ADDRESS_PART)
            return FALSE;
        result->scale = (gint64)1 << source->imm.value.u;
        return TRUE;
    case ZYDIS_MNEMONIC_IMUL:
        if (reading->count > 1)
            *result = multiply(reading);
        return reading->count > 1;
    case ZYDIS_MNEMONIC_XOR:
        *result = formula_of(NO_REGISTER, 0);
        return has_equal_sources(reading);
    default:
        return FALSE;
    }
}

static void read_integer_work(const Reading *reading, Operation *operation)
{
    ZydisMnemonic mnemonic = reading->instruction.mnemonic;

    if (mnemonic == ZYDIS_MNEMONIC_CDQE) {
        operation->assigned = register_of(ZYDIS_REGISTER_RAX);
        operation->assignment = formula_of(operation->assigned, 0);
    }
    if (reading->count == 0)
        return;

    operation->compares_registers = mnemonic == ZYDIS_MNEMONIC_CMP && !operation->loads;
    if (mnemonic == ZYDIS_MNEMONIC_DIV || mnemonic == ZYDIS_MNEMONIC_IDIV) {
        operation->work = WORK_INTEGER_DIVIDE;
        operation->divisor = place_of(reading->visible[0]);
    } else if (reading->visible[0]->size >= SMALLEST_ADDRESS_PART &&
               find_assignment(reading, operation, &operation->assignment)) {
        operation->assigned = place_of(reading->visible[0]);
        if (mnemonic == ZYDIS_MNEMONIC_XOR)
            operation->reads = 0;
    }
}

/* The name is without the v of AVX. */
static Work vector_work_of(const char *name)
{
    if (name_is_among(name,
                      "mov* lddqu maskmov* pmaskmov* unpck* punpck* shuf* pshuf* perm* "
                      "extract* insert* pextr* pinsr* broadcast* pbroadcast* align* palignr "
                      "gather* pgather* scatter* pscatter* compress* expand* pmovsx* pmovzx*"))
        return WORK_COPY;
    if (name_is_among(name, "and* or* xor* pand* por* pxor* pternlog* blend* pblend*"))
        return WORK_BITWISE;
    if (name_is_among(name, "add* sub* min* max* fmadd* fmsub* fnmadd* fnmsub*"))
        return WORK_SUM;
    if (name_is_among(name, "div*"))
        return WORK_DIVIDE;
    if (name_is_among(name, "sqrt*"))
        return WORK_ROOT;
    return name[0] == 'p' ? WORK_VECTOR_INTEGER : WORK_FLOAT;
}

static gboolean handles_one_element(const char *name)
{
    return name[0] != 'p' &&
           (g_str_has_suffix(name, "sd") || g_str_has_suffix(name, "ss") ||
            g_str_has_suffix(name, "sh") || name_is_among(name, "cvts* cvtts* cvtusi*"));
}

/* The digits in a name such as vfmadd231pd say which operands are multiplied, and which is added.
 */
static void read_addends(const Reading *reading, const char *name, Operation *operation)
{
    const char *digits = name[0] == 'f' ? strpbrk(name, "123") : NULL;
    guint added = digits != NULL ? (guint)(digits[2] - '1') : reading->count;

    if (added < reading->count) {
        operation->addends = register_set_of(place_of(reading->visible[added]));
        operation->adds_memory = place_of(reading->visible[added]) == THE_MEMORY_OPERAND;
    } else {
        operation->addends = operation->reads;
        operation->adds_memory = operation->loads;
    }
}

static void read_vector_work(const Reading *reading, Operation *operation)
{
    const char *name = ZydisMnemonicGetString(reading->instruction.mnemonic);
    operation->is_avx = name[0] == 'v';
    name += operation->is_avx;
    operation->work = vector_work_of(name);
    operation->takes_extreme = name_is_among(name, "min* max*");

    gboolean is_scalar = handles_one_element(name);
    Register last = place_of(reading->visible[reading->count - 1]);
    if (operation->work == WORK_COPY)
        is_scalar =
            !operation->is_gather && operation->access_size * BITS_IN_BYTE < SMALLEST_VECTOR;
    operation->vector_bits = is_scalar ? 0 : reading->widest_register;

    /* These read a register only for the elements that they leave alone, or not at all. */
    if (is_scalar && name_is_among(name, "cvt* sqrt* rsqrt* rcp* movsd movss movlp*"))
        operation->reads = register_set_of(last);
    if (name_is_among(name, "round* rndscale*") && reading->count > 2)
        operation->reads = register_set_of(place_of(reading->visible[reading->count - 2]));
    if (name_is_among(name, "xor* pxor* pcmpeq*") && has_equal_sources(reading)) {
        operation->work = WORK_OTHER;
        operation->reads = 0;
    }

    if (operation->work == WORK_SUM || operation->work == WORK_COPY ||
        name_is_among(name, "padd* psub*"))
        read_addends(reading, name, operation);
    if (operation->work == WORK_DIVIDE)
        operation->divisor = last;
}

static Operation describe(Reading *reading, guint64 address)
{
    const ZydisDecodedInstruction *instruction = &reading->instruction;
    Operation operation = operation_at(address, instruction->length);
    if (instruction->mnemonic == ZYDIS_MNEMONIC_NOP) {
        operation.work = WORK_PADDING;
        return operation;
    }

    read_operands(reading, &operation);
    read_flow(reading, &operation);

    if (instruction->meta.category == ZYDIS_CATEGORY_PREFETCH)
        operation.loads = FALSE;
    else if (instruction->meta.category == ZYDIS_CATEGORY_X87_ALU)
        operation.work = WORK_X87;
    else if (reading->widest_register > 0 && reading->count > 0)
        read_vector_work(reading, &operation);
    else
        read_integer_work(reading, &operation);

    if (instruction->mnemonic == ZYDIS_MNEMONIC_LEA)
        operation.reads =
            register_set_of(operation.memory.base) | register_set_of(operation.memory.index);
    return operation;
}

void operations_read_x86(const guint8 *bytes, AddressRange range, GArray *operations)
{
    ZydisDecoder decoder;
    Reading reading;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

    for (guint64 address = range.start; address < range.end;) {
        if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes + (address - range.start),
                                               range.end - address, &reading.instruction,
                                               reading.operands)))
            return;

        reading.count = 0;
        reading.widest_register = 0;
        Operation operation = describe(&reading, address);
        g_array_append_val(operations, operation);
        address += operation.size;
    }
}
