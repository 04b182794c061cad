/* Warns where tracing and sampling give one routine markedly different shares. */
#pragma once

#include "query/query.h"

void flow_check_against_samples(Profile *profile, const Query *whole);
