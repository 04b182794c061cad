/* The call tree by function, from the top down or from the bottom up. Inlined calls are calls. */
#pragma once

#include "query/costs.h"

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

/* From the top down. */
CallTree *query_tree(const Query *query);

/* A node's total is then the self time of its first-level ancestor that came by that chain of
 * callers. Nodes are made as they are asked for, since there can be depth times as many. */
CallTree *call_tree_new_bottom_up(const Query *query);

void call_tree_free(CallTree *tree);

/* The pointer lasts until the next call_tree_children(). */
const CallNode *call_tree_node(const CallTree *tree, NodeId id);
Children call_tree_children(CallTree *tree, NodeId id);

/* Those made so far. A parent's id is lower than its children's. */
guint call_tree_node_count(const CallTree *tree);

typedef void (*NodeVisitor)(NodeId node, gboolean is_entering, gpointer data);

/* Depth first: visits each node below the root before its children, and again after them. */
void call_tree_walk(CallTree *tree, NodeVisitor visit, gpointer data);

/* By node. */
NodeId *call_tree_list_parents(const CallTree *tree);

/* Of the nodes made so far, the deepest whose total includes a top-down node's self cost. */
NodeId call_tree_deepest_node(const CallTree *bottom_up, NodeId top_down_node);

/* The outermost NodeIds of the routine that the filter keeps within, costliest first. */
GArray *call_tree_find_focus(const Query *query);

/* Sorts an array of NodeIds. */
void call_tree_sort_by_cost(const CallTree *tree, GArray *nodes);

/* CALL_TREE_ROOT for a stack that has no cost. */
NodeId call_tree_node_of_stack(const CallTree *top_down, StackId stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallTree, call_tree_free)
