/* Warns where tracing and sampling give one routine markedly different shares. */
#pragma once

#include "model/profile.h"

void flow_check_against_samples(Profile *profile);
