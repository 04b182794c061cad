#include "binary/loops/basic_blocks.h"

#include "model/order.h"

static const Operation *operation_of(const GArray *operations, guint index)
{
    return &g_array_index(operations, Operation, index);
}

static BasicBlock *block_of(const GArray *blocks, guint32 index)
{
    return &g_array_index(blocks, BasicBlock, index);
}

static int compare_with_address(const void *address, const void *operation)
{
    return ORDER_ASCENDING(*(const guint64 *)address, ((const Operation *)operation)->address);
}

/* NO_ID unless the operation jumps to another of the routine. */
static guint32 find_target(const GArray *operations, const Operation *jump)
{
    if (jump->flow != FLOW_BRANCH && jump->flow != FLOW_JUMP)
        return NO_ID;

    const Operation *target = bsearch(&jump->target, operations->data, operations->len,
                                      sizeof(Operation), compare_with_address);
    return target != NULL ? (guint32)(target - operation_of(operations, 0)) : NO_ID;
}

static gboolean goes_on(const Operation *operation)
{
    return operation->flow == FLOW_ON || operation->flow == FLOW_CALL ||
           operation->flow == FLOW_BRANCH;
}

static void clear_block(gpointer data)
{
    BasicBlock *block = data;
    g_clear_pointer(&block->successors, g_array_unref);
    g_clear_pointer(&block->predecessors, g_array_unref);
}

static GArray *blocks_new(void)
{
    GArray *blocks = g_array_new(FALSE, TRUE, sizeof(BasicBlock));
    g_array_set_clear_func(blocks, clear_block);
    return blocks;
}

/* In the order of their addresses. Fills in the block of each operation. */
static GArray *divide(const GArray *operations, guint32 *block_of_operation)
{
    g_autofree gboolean *begins_block = g_new0(gboolean, operations->len + 1);
    GArray *blocks = blocks_new();
    begins_block[0] = TRUE;

    for (guint i = 0; i < operations->len; i++) {
        const Operation *operation = operation_of(operations, i);
        guint32 target = find_target(operations, operation);
        if (target != NO_ID)
            begins_block[target] = TRUE;
        if (operation->flow != FLOW_ON && operation->flow != FLOW_CALL)
            begins_block[i + 1] = TRUE;
    }

    for (guint i = 0; i < operations->len; i++) {
        if (begins_block[i])
            g_array_append_vals(
                blocks, &(BasicBlock){i, i, indexes_new(), indexes_new(), .loop = NO_ID}, 1);
        block_of(blocks, blocks->len - 1)->end = i + 1;
        block_of_operation[i] = blocks->len - 1;
    }
    return blocks;
}

static void link_blocks(GArray *blocks, guint32 from, guint32 to)
{
    indexes_add(block_of(blocks, from)->successors, to);
    indexes_add(block_of(blocks, to)->predecessors, from);
}

static void link_direct_edges(GArray *blocks, const GArray *operations,
                              const guint32 *block_of_operation)
{
    for (guint32 i = 0; i < blocks->len; i++) {
        const Operation *last = operation_of(operations, block_of(blocks, i)->end - 1);
        guint32 target = find_target(operations, last);

        if (goes_on(last) && i + 1 < blocks->len)
            link_blocks(blocks, i, i + 1);
        if (target != NO_ID)
            link_blocks(blocks, i, block_of_operation[target]);
        else if (last->flow == FLOW_BRANCH)
            block_of(blocks, i)->leaves_routine = TRUE;
    }
}

static gboolean ends_in_indirect_jump(const GArray *operations, const BasicBlock *block)
{
    return operation_of(operations, block->end - 1)->flow == FLOW_INDIRECT_JUMP;
}

/* The table of a switch is not read. Its cases are the blocks that nothing else leads to, and each
 * is given to the nearest indirect jump before it. */
static void link_switches(GArray *blocks, const GArray *operations)
{
    guint32 jump = 0;
    while (jump < blocks->len && !ends_in_indirect_jump(operations, block_of(blocks, jump)))
        jump++;

    for (guint32 i = 1; i < blocks->len && jump < blocks->len; i++) {
        if (block_of(blocks, i)->predecessors->len == 0)
            link_blocks(blocks, jump, i);
        if (ends_in_indirect_jump(operations, block_of(blocks, i)))
            jump = i;
    }
}

/* A depth-first search. Returns the blocks in the order in which it leaves them. */
static GArray *search(GArray *blocks)
{
    g_autofree guint *edges_taken = g_new0(guint, blocks->len);
    g_autoptr(GArray) path = indexes_new();
    GArray *postorder = indexes_new();
    guint seen = 1;

    block_of(blocks, 0)->entered = seen;
    indexes_add(path, 0);
    while (path->len > 0) {
        guint32 current = index_at(path, path->len - 1);
        BasicBlock *block = block_of(blocks, current);

        if (edges_taken[current] == block->successors->len) {
            block->left = seen;
            indexes_add(postorder, current);
            g_array_set_size(path, path->len - 1);
            continue;
        }

        guint32 next = index_at(block->successors, edges_taken[current]++);
        if (block_of(blocks, next)->entered == 0) {
            block_of(blocks, next)->entered = ++seen;
            indexes_add(path, next);
        }
    }
    return postorder;
}

static GArray *reorder(const GArray *blocks, const GArray *postorder)
{
    g_autofree guint32 *position = g_new(guint32, blocks->len);
    GArray *ordered = blocks_new();

    for (guint i = postorder->len; i-- > 0;) {
        BasicBlock copy = *block_of(blocks, index_at(postorder, i));
        copy.successors = indexes_new();
        copy.predecessors = indexes_new();
        position[index_at(postorder, i)] = ordered->len;
        g_array_append_val(ordered, copy);
    }

    for (guint i = postorder->len; i-- > 0;) {
        const GArray *successors = block_of(blocks, index_at(postorder, i))->successors;
        for (guint edge = 0; edge < successors->len; edge++)
            link_blocks(ordered, position[index_at(postorder, i)],
                        position[index_at(successors, edge)]);
    }
    return ordered;
}

GArray *basic_blocks_find(const GArray *operations)
{
    g_autofree guint32 *block_of_operation = g_new(guint32, operations->len);
    g_autoptr(GArray) blocks = divide(operations, block_of_operation);
    link_direct_edges(blocks, operations, block_of_operation);
    link_switches(blocks, operations);

    g_autoptr(GArray) postorder = search(blocks);
    return reorder(blocks, postorder);
}
