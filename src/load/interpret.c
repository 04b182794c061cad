#include "load/interpret.h"

#include "analysis/flow_check.h"
#include "analysis/trace/link.h"
#include "analysis/trust.h"

void interpret_profile(Profile *profile)
{
    trace_link(profile);
    trust_check(profile);
    flow_check_against_samples(profile);
}
