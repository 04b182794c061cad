#include "binary/loops/operation_sve.h"

#include "model/loops/loops.h"

typedef struct {
    guint32 mask;
    guint32 bits;
} Pattern;

static const Pattern any = {0x1e000000, 0x04000000};
static const Pattern load_or_store = {0x80000000, 0x80000000};
static const Pattern store = {0xe0000000, 0xe0000000};
static const Pattern predicate = {0xfe000000, 0x24000000};
static const Pattern element_count = {0xff20c000, 0x0420c000};
static const Pattern permutation = {0xff000000, 0x05000000};
static const Pattern prefix_move = {0xfffffc00, 0x0420bc00};
static const Pattern floating = {0xe0000000, 0x60000000};
static const Pattern ordered_sum = {0xff3fe000, 0x65182000};
static const Pattern divide = {0xff3ee000, 0x650c8000};
static const Pattern root = {0xff3fe000, 0x650da000};
static const Pattern integer_divide = {0xff3ce000, 0x04140000};

static gboolean matches(guint32 word, Pattern pattern)
{
    return (word & pattern.mask) == pattern.bits;
}

static Work work_of(guint32 word)
{
    if (matches(word, predicate) || matches(word, element_count))
        return WORK_OTHER;
    if (matches(word, load_or_store) || matches(word, permutation) || matches(word, prefix_move))
        return WORK_COPY;
    if (matches(word, ordered_sum))
        return WORK_SUM;
    if (matches(word, divide))
        return WORK_DIVIDE;
    if (matches(word, root))
        return WORK_ROOT;
    if (matches(word, integer_divide))
        return WORK_INTEGER_DIVIDE;
    return matches(word, floating) ? WORK_FLOAT : WORK_VECTOR_INTEGER;
}

gboolean operation_read_sve(guint32 word, Operation *operation)
{
    if (!matches(word, any))
        return FALSE;

    operation->work = work_of(word);
    if (operation->work == WORK_OTHER)
        return TRUE;

    operation->stores = matches(word, store);
    operation->loads = matches(word, load_or_store) && !operation->stores;
    if (!operation->stores)
        operation->writes = register_set_of(FIRST_VECTOR_REGISTER + word % VECTOR_REGISTER_COUNT);

    /* fadda takes a vector, and adds its elements one after another. */
    if (operation->work == WORK_SUM)
        operation->reads = operation->addends = operation->writes;
    else if (operation->work != WORK_COPY || matches(word, load_or_store))
        operation->vector_bits = VECTOR_BITS_SCALABLE;
    return TRUE;
}
