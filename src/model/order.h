/* Three-way comparison, for sorting. */
#pragma once

#define ORDER_ASCENDING(a, b) (((a) > (b)) - ((a) < (b)))
#define ORDER_DESCENDING(a, b) ORDER_ASCENDING(b, a)

static inline int order_doubles(const void *first, const void *second)
{
    return ORDER_ASCENDING(*(const double *)first, *(const double *)second);
}
