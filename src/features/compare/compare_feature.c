/* A run against its baseline, and the check that CI makes of that. */

#include "features/compare/changes_table.h"
#include "features/compare/gate.h"
#include "features/compare/totals.h"
#include "features/feature.h"

extern const View compare_view;

const Feature compare_feature = {
    .views = (const View *const[]){&compare_view, NULL},
    .settings = (const Setting *const[]){&gate_limit_setting, &gate_checks_setting, NULL},
    .lists = (const ReportList[]){{"changes", changes_list_new},
                                  {"total_changes", total_changes_list_new},
                                  {0}},
    .verify = gate_verify,
};
