/* Who calls whom: the call tree, the flame graph and the call graph. */

#include "features/feature.h"
#include "features/tree/dot.h"
#include "features/tree/tree_settings.h"

#include <glib/gi18n.h>

extern const View tree_view;
extern const View flame_view;
extern const View graph_view;

const Setting bottom_up_setting = {"bottom-up", N_("Invert the call tree and the flame graph"),
                                   .group = &views_group};

static gboolean render_dot(const Query *query, const ViewOptions *options, GString *output,
                           GError **error)
{
    dot_render(query, graph_threshold(options), output);
    return view_check_has_samples(query, error);
}

const Feature tree_feature = {
    .views = (const View *const[]){&tree_view, &flame_view, &graph_view, NULL},
    .settings = (const Setting *const[]){&bottom_up_setting, NULL},
    .exporters = (const Exporter[]){{"dot", render_dot}, {0}},
};
