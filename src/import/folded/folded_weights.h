/* The model adds up whole steps, and a weight of folded stacks may be any decimal number. This
 * chooses how many steps make a weight of 1. */
#pragma once

#include "model/profile.h"

#define FOLDED_SMALLEST_WEIGHT 1e-18

/* What the weights of one file call for. It begins as zeros. */
typedef struct {
    double total;
    guint decimals;
} FoldedWeights;

void folded_weights_note(FoldedWeights *weights, double weight);

/* All files of folded stacks share one metric, so this may change the steps of the earlier ones. */
Metric *folded_weights_make_metric(const FoldedWeights *weights, Profile *profile);

/* G_MAXUINT64 if they are too many to count. */
guint64 folded_weights_in_steps(double weight, const Metric *metric);
