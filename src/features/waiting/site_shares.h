/* Sums seconds by line, to find the one that has the most. */
#pragma once

#include "model/code.h"

typedef GArray SiteShares;

SiteShares *site_shares_new(void);

/* Does nothing for a site without a function. */
void site_shares_add(SiteShares *shares, Site site, double seconds);
void site_shares_add_all(SiteShares *shares, const SiteShares *others);

/* The costliest line of the costliest function. Its function is NO_ID if there is none. */
Site site_shares_leader(const SiteShares *shares);
