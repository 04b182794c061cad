/* The call tree by function, from the top down or from the bottom up. Inlined calls are calls. */
#pragma once

#include "analysis/costs.h"

typedef guint32 NodeId;

/* Stands for no function; its children are the outermost frames, or else the innermost. */
#define CALL_TREE_ROOT 0

typedef struct {
    FunctionId function;
    NodeId parent;
    guint32 depth; /* 0 for the root's children. */
    Cost self;
    Cost total;
} CallNode;

typedef struct {
    const NodeId *ids; /* Costliest first. They stay valid as long as the tree. */
    guint count;
} Children;

typedef struct CallTree CallTree;

CallTree *call_tree_new_top_down(const Code *code, const Costs *costs);

/* A node's total is then the self time of its first-level ancestor that came by that chain of
 * callers. Nodes are made as they are asked for, since there can be depth times as many. */
CallTree *call_tree_new_bottom_up(const Code *code, CallTree *top_down);

void call_tree_free(CallTree *tree);

/* The pointer lasts until the next call_tree_children(). */
const CallNode *call_tree_node(const CallTree *tree, NodeId id);
Children call_tree_children(CallTree *tree, NodeId id);

/* Those made so far. A parent's id is lower than its children's. */
guint call_tree_node_count(const CallTree *tree);

/* By node. */
NodeId *call_tree_list_parents(const CallTree *tree);

/* Of the nodes made so far, the deepest whose total includes a top-down node's self cost. */
NodeId call_tree_deepest_node(const CallTree *bottom_up, NodeId top_down_node);

/* CALL_TREE_ROOT for a stack that has no cost. */
NodeId call_tree_node_of_stack(const CallTree *top_down, StackId stack);

/* The routine whose self cost the stack is, or NO_ID if none is shown. */
FunctionId call_tree_function_of_stack(const CallTree *top_down, StackId stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallTree, call_tree_free)
