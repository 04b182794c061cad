/* Message traces: who waited for whom, in displays after ParaGraph's. */

#include "features/feature.h"
#include "features/messages/export/chrome.h"
#include "features/messages/export/sddf.h"
#include "features/messages/findings.h"
#include "features/messages/link/link.h"
#include "features/messages/views/display.h"

extern const View spacetime_view;
extern const View gantt_view;
extern const View utilization_view;
extern const View concurrency_view;
extern const View kiviat_view;
extern const View matrix_view;
extern const View traffic_view;
extern const View queues_view;

const Feature messages_feature = {
    .views =
        (const View *const[]){&spacetime_view, &gantt_view, &utilization_view, &concurrency_view,
                              &kiviat_view, &matrix_view, &traffic_view, &queues_view, NULL},
    .settings = (const Setting *const[]){&cursor_setting, &critical_path_setting, &regions_setting,
                                         &measure_setting, NULL},
    .lists = (const ReportList[]){{"messages", pairs_list_new},
                                  {"lanes", lanes_table_new},
                                  {"trace", totals_list_new},
                                  {0}},
    .exporters =
        (const Exporter[]){{"chrome", .write = chrome_write}, {"sddf", .write = sddf_write}, {0}},
    .find = trace_findings_add,
    .prepare = trace_link,
};
