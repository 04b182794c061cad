/* What the views of the call tree, and the call graph's export, have in common. */
#pragma once

#include "present/options.h"

extern const Setting bottom_up_setting;

/* The least share that a routine must have to be in the call graph. */
static inline double graph_threshold(const ViewOptions *options)
{
    static const double usual = 0.01;
    return options->least_share > 0 ? options->least_share : usual;
}
