#include "binary/loops/operation.h"

#include <elf.h>

GArray *operations_read(guint machine, const guint8 *bytes, AddressRange range)
{
    g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(Operation));

#ifdef HAVE_ZYDIS
    if (machine == EM_X86_64)
        operations_read_x86(bytes, range, operations);
#endif
    if (machine == EM_AARCH64)
        operations_read_arm64(bytes, range, operations);
    return operations->len > 0 ? g_steal_pointer(&operations) : NULL;
}

Operation operation_at(guint64 address, guint size)
{
    return (Operation){
        .address = address,
        .size = size,
        .divisor = NO_REGISTER,
        .memory = formula_of(NO_REGISTER, 0),
        .assigned = NO_REGISTER,
    };
}

gboolean operation_is_arithmetic(const Operation *operation)
{
    switch (operation->work) {
    case WORK_SUM:
    case WORK_FLOAT:
    case WORK_VECTOR_INTEGER:
    case WORK_DIVIDE:
    case WORK_ROOT:
    case WORK_X87:
        return TRUE;
    default:
        return FALSE;
    }
}

gboolean name_is_among(const char *name, const char *patterns)
{
    while (*patterns != '\0') {
        gsize length = strcspn(patterns, " *");
        gboolean is_prefix = patterns[length] == '*';
        if (strncmp(name, patterns, length) == 0 && (is_prefix || name[length] == '\0'))
            return TRUE;
        patterns += length + strspn(patterns + length, " *");
    }
    return FALSE;
}
