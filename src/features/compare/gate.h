/* The check that CI makes of a run against its baseline. */
#pragma once

#include "present/options.h"

extern const Setting gate_limit_setting;
extern const Setting gate_checks_setting;

gboolean gate_verify(const Query *query, const ViewOptions *options, GError **error);
