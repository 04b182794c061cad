#include "load/interpret.h"

#include "analysis/flow_check.h"
#include "analysis/inherited_memory.h"
#include "analysis/openmp_names.h"
#include "analysis/openmp_stacks.h"
#include "analysis/ranks.h"
#include "analysis/span.h"
#include "analysis/threshold_check.h"
#include "analysis/trace/link.h"
#include "analysis/trust.h"

void interpret_profile(Profile *profile)
{
    inherited_memory_drop(profile);
    openmp_name_bodies(profile->code);
    openmp_fold_stacks(profile);
    openmp_count_bodies_once(profile);
    trace_link(profile);

    trust_check(profile);
    threshold_check(profile);
    span_check(profile);
    ranks_check_one_job(profile);
    flow_check_against_samples(profile);
}
