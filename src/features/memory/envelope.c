#include "features/memory/envelope.h"

#include <math.h>

Envelope *envelope_new(Gauge gauge, Gauge summed, double from, double to, guint count)
{
    Envelope *envelope = g_malloc(sizeof *envelope + count * sizeof *envelope->spans);
    *envelope = (Envelope){gauge, summed, from, to, count};
    for (guint i = 0; i < count; i++)
        envelope->spans[i] = (EnvelopeSpan){NAN, NAN, NAN};
    return envelope;
}

/* fmin() and fmax() pass over a NAN on either side. */
static void include(EnvelopeSpan *span, double value)
{
    span->lowest = fmin(span->lowest, value);
    span->highest = fmax(span->highest, value);
}

/* From the reading `next` on. Returns the first that is left. */
static guint include_readings(EnvelopeSpan *span, const Process *process, Gauge gauge, guint next,
                              double until)
{
    for (; next < process->readings->len && process_reading(process, next)->time <= until; next++)
        include(span, process_reading(process, next)->values[gauge]);
    return next;
}

void envelope_add(Envelope *envelope, const Process *process)
{
    Gauge gauge = envelope->gauge;
    double width = (envelope->to - envelope->from) / envelope->count;
    double origin = envelope->from - process->start;
    guint next = process_readings_until(process, nextafter(origin, -INFINITY));

    for (guint i = 0; i < envelope->count; i++) {
        EnvelopeSpan *span = &envelope->spans[i];
        double middle = origin + (i + 0.5) * width;
        next = include_readings(span, process, gauge, next, middle);

        double value = process_value_after(process, next, gauge, middle);
        include(span, value);
        value = process_value_after(process, next, envelope->summed, middle);
        if (!isnan(value))
            span->sum = isnan(span->sum) ? value : span->sum + value;
        next = include_readings(span, process, gauge, next, origin + (i + 1 + 1e-6) * width);
    }
}

double envelope_highest(const Envelope *envelope)
{
    double highest = 0;
    for (guint i = 0; i < envelope->count; i++)
        highest = fmax(highest, envelope->spans[i].highest);
    return highest;
}

double envelope_highest_sum(const Envelope *envelope)
{
    double highest = 0;
    for (guint i = 0; i < envelope->count; i++)
        highest = fmax(highest, envelope->spans[i].sum);
    return highest;
}
