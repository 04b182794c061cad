/* What the views of a message trace have in common. */
#pragma once

#include "features/messages/charts/displays.h"
#include "features/messages/tables/tables.h"
#include "present/view.h"

#include <glib/gi18n.h>

#define DISPLAY_WITHOUT_DATA                                                                       \
    N_("There is no message trace here. Open a PVM, SDDF, PICL or OTF2 trace, or record a "        \
       "dynamically linked MPI program with: mpirun vmon --messages PROGRAM")

enum {
    DISPLAY_CHART_HEIGHT = 280,
    DISPLAY_ROWS_ON_PAPER = 24,
};

extern const Setting critical_path_setting;
extern const Setting regions_setting;
extern const Setting measure_setting;

/* The findings that name this view as their evidence. */
void display_add_findings(Document *document, const Query *query, const char *view);

/* The range, and the numbers of calls and of messages, with those that are unmatched. */
GArray *display_gather_facts(const Tally *tally);

/* For a chart with a row for each lane. */
double display_height_of_rows(const Tally *tally);

/* Waiting time is not in flight, and so stands for messages there. */
Measure display_measure_of_flights(const ViewOptions *options);

/* For controls: of all measures, or of those that can be in flight. */
void display_list_measures(const ShownView *view, GArray *choices);
void display_list_measures_of_flights(const ShownView *view, GArray *choices);

double display_shown_measure_of_flights(const ShownView *view);
