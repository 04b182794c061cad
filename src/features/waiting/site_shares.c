#include "features/waiting/site_shares.h"

typedef struct {
    Site site;
    double seconds;
} Share;

SiteShares *site_shares_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Share));
}

static Share *share_at(const SiteShares *shares, guint index)
{
    return &g_array_index(shares, Share, index);
}

void site_shares_add(SiteShares *shares, Site site, double seconds)
{
    if (site.function == NO_ID)
        return;

    for (guint i = 0; i < shares->len; i++) {
        if (site_equals(&share_at(shares, i)->site, &site)) {
            share_at(shares, i)->seconds += seconds;
            return;
        }
    }
    g_array_append_vals(shares, &(Share){site, seconds}, 1);
}

void site_shares_add_all(SiteShares *shares, const SiteShares *others)
{
    for (guint i = 0; i < others->len; i++)
        site_shares_add(shares, share_at(others, i)->site, share_at(others, i)->seconds);
}

static double seconds_of_function(const SiteShares *shares, FunctionId function)
{
    double seconds = 0;
    for (guint i = 0; i < shares->len; i++)
        seconds +=
            share_at(shares, i)->site.function == function ? share_at(shares, i)->seconds : 0;
    return seconds;
}

Site site_shares_leader(const SiteShares *shares)
{
    Share leader = {{NO_ID}, -1};
    double most = -1;

    for (guint i = 0; i < shares->len; i++) {
        const Share *share = share_at(shares, i);
        double seconds = seconds_of_function(shares, share->site.function);
        if (seconds > most || (seconds == most && share->seconds > leader.seconds)) {
            most = seconds;
            leader = *share;
        }
    }
    return leader.site;
}
