#include "events/event_list.h"

#include "events/reason.h"
#include "format/format.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ",; \t\r\n"

static void classify(NamedEvent *event)
{
    event->kernel_event = kernel_event_named(event->name);
    event->source = event->kernel_event != NULL ? EVENT_OF_KERNEL : EVENT_OF_PAPI;
    if (strcasecmp(event->name, CAPTURE_EVENT_CPU_TIME) == 0)
        event->source = EVENT_CPU_TIME;

    /* One spelling each, so that the files of several processes agree. */
    if (event->source == EVENT_OF_KERNEL)
        memcpy(event->name, event->kernel_event->name, strlen(event->kernel_event->name) + 1);
    if (event->source == EVENT_CPU_TIME ||
        strncasecmp(event->name, "PAPI_", strlen("PAPI_")) == 0) {
        for (char *letter = event->name; *letter != '\0'; letter++)
            *letter = (char)toupper((unsigned char)*letter);
    }
}

static const char *parse_event(const char *text, size_t length, NamedEvent *event)
{
    *event = (NamedEvent){0};
    if (length >= sizeof event->name)
        return N_("a name is too long");
    memcpy(event->name, text, length);

    char *mark = strchr(event->name, '@');
    if (mark != NULL) {
        char *end = NULL;
        *mark = '\0';
        event->threshold = strtoull(mark + 1, &end, 10);
        if (*end != '\0' || event->threshold == 0 || event->threshold > INT32_MAX)
            return N_("what follows @ must be a whole number from 1 to 2147483647");
    }
    classify(event);
    return NULL;
}

static bool holds(const EventList *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->events[i].name, name) == 0)
            return true;
    }
    return false;
}

const char *event_list_parse(EventList *list, const char *text)
{
    list->count = 0;

    for (text += strspn(text, SEPARATORS); *text != '\0'; text += strspn(text, SEPARATORS)) {
        size_t length = strcspn(text, SEPARATORS);
        NamedEvent event;
        const char *fault = parse_event(text, length, &event);
        if (fault != NULL)
            return fault;

        text += length;
        if (holds(list, event.name))
            continue;
        if (list->count == EVENT_LIST_CAPACITY)
            return N_("there can be at most 8 events");
        list->events[list->count++] = event;
    }
    return NULL;
}

static uint64_t wanted_threshold(const NamedEvent *event, uint64_t common)
{
    if (event->threshold != 0)
        return event->threshold;
    if (common != 0)
        return common;
    return event->kernel_event != NULL ? event->kernel_event->usual_threshold
                                       : EVENT_USUAL_THRESHOLD;
}

/* A signal makes the kernel give up a fault that has to wait, and the next try counts again. With a
 * sample for every fault, no try would ever get through. */
uint64_t event_threshold(const NamedEvent *event, uint64_t common)
{
    uint64_t threshold = wanted_threshold(event, common);
    return threshold == 1 && strcasestr(event->name, "fault") != NULL ? 2 : threshold;
}

bool event_is_time(const NamedEvent *event)
{
    return event->source == EVENT_CPU_TIME ||
           (event->kernel_event != NULL && event->kernel_event->is_time);
}
