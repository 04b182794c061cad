/* Notes the beginning and the end of a collective operation, which may be in different calls. */
#pragma once

#include "collect/mpi/call.h"

Ticket collective_record(Call *call, const Collective *collective, bool is_open);
void collective_conclude(Call *call, const Collective *collective, Ticket ticket);
