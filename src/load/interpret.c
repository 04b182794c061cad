#include "load/interpret.h"

#include "analysis/trust.h"

void interpret_profile(Profile *profile)
{
    trust_check(profile);
}
