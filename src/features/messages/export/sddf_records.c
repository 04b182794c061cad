#include "features/messages/export/sddf_records.h"

#include "config.h"
#include "features/messages/export/decimal.h"

enum {
    MOST_FIELDS = 10,
    FIRST_TAG = 1,
};

typedef enum {
    WHOLE,
    SECONDS,
    TEXT,
} Type;

typedef struct {
    Type type;
    const char *name;
    const char *description;
} Field;

#define LANE                                                                                       \
    {                                                                                              \
        WHOLE, "lane", "Counts the lane records from 0"                                            \
    }
#define SITE                                                                                       \
    {                                                                                              \
        WHOLE, "site", "Counts the site records from 0"                                            \
    }
#define CONTEXT                                                                                    \
    {                                                                                              \
        WHOLE, "context", "Stands for the communicator"                                            \
    }
#define TAG                                                                                        \
    {                                                                                              \
        WHOLE, "tag", "Message tag"                                                                \
    }
#define BYTES                                                                                      \
    {                                                                                              \
        WHOLE, "bytes", "Size, or -1 if it is not known"                                           \
    }
#define COMPLETING_CALL                                                                            \
    {                                                                                              \
        WHOLE, "completing call", "Counts the lane's calls from 0; or -1"                          \
    }

/* These names are in users' files: add to them, never change them. */
static const struct {
    const char *name;
    Field fields[MOST_FIELDS + 1];
} records[SDDF_RECORD_COUNT] = {
    [SDDF_TRACE] = {"vprof trace",
                    {{WHOLE, "start seconds", "Unix time at time 0, or 0 if it is not known"},
                     {WHOLE, "start microseconds", "Its fraction"}}},
    [SDDF_PROCESS] = {"vprof process",
                      {{SECONDS, "start", "When it started"},
                       {SECONDS, "end", "When it was last seen"},
                       {WHOLE, "rank", "World rank, or -1"},
                       {WHOLE, "pid", "Process or task id"},
                       {WHOLE, "parent pid", "Or 0"},
                       {WHOLE, "complete", "1 if its end was recorded"},
                       {WHOLE, "exit status", "Or -1"},
                       {TEXT, "host", "Host name"},
                       {TEXT, "program", "Executable"},
                       {TEXT, "command", "Command line"}}},
    [SDDF_LANE] = {"vprof lane",
                   {{WHOLE, "process", "Counts the process records from 0"},
                    {WHOLE, "job", "Messages stay within a job"},
                    {WHOLE, "address", "World rank or task id, as peers name it"},
                    {WHOLE, "thread", "Thread id, or 0"},
                    {SECONDS, "begin", "When its events begin"}}},
    [SDDF_SITE] = {"vprof site",
                   {{TEXT, "name", "Of the call or the region"},
                    {WHOLE, "is region", "1 for a region of the user's"},
                    {WHOLE, "is sampled", "1 for a region that is known from samples"},
                    {TEXT, "caller", "The routine that makes the call"},
                    {TEXT, "file", "Source file"},
                    {WHOLE, "line", "Source line"}}},
    [SDDF_TOTAL] = {"vprof total",
                    {LANE,
                     SITE,
                     {WHOLE, "calls", "Calls that have no records of their own"},
                     {SECONDS, "seconds", "Time in them"}}},
    [SDDF_CALL] = {"vprof call",
                   {LANE,
                    SITE,
                    {SECONDS, "end", "When it returned"},
                    {SECONDS, "blocked seconds", "Idle time as the source gave it, or -1"},
                    {WHOLE, "is unfinished", "1 if the trace ends inside it"}}},
    [SDDF_SEND] =
        {"vprof send",
         {LANE, {WHOLE, "peer", "Receiver's address"}, CONTEXT, TAG, BYTES, COMPLETING_CALL}},
    [SDDF_RECEIVE] = {"vprof receive",
                      {LANE,
                       {WHOLE, "peer", "Sender's address"},
                       CONTEXT,
                       TAG,
                       BYTES,
                       {WHOLE, "posting call", "Counts the lane's calls from 0"},
                       {WHOLE, "was probed", "1 if the posting call is a probe"}}},
    [SDDF_COLLECTIVE] = {"vprof collective",
                         {LANE,
                          {WHOLE, "root", "Its address, or -1"},
                          CONTEXT,
                          {WHOLE, "sequence", "Counts the context's collective operations"},
                          {WHOLE, "pattern", "0 loose, 1 barrier, 2 from the root, 3 to the root"},
                          BYTES,
                          COMPLETING_CALL}},
    [SDDF_REGION_START] = {"vprof region start", {LANE, SITE}},
    [SDDF_REGION_END] = {"vprof region end", {LANE}},
    [SDDF_LANE_END] = {"vprof lane end", {LANE}},
};

static void write_field(FILE *output, const Field *field)
{
    static const char *const types[] = {[WHOLE] = "int", [SECONDS] = "double", [TEXT] = "char"};

    fprintf(output, "\t// \"%s\" \"%s\"\n\t%s \"%s\"%s;\n", field->name, field->description,
            types[field->type], field->name, field->type == TEXT ? "[]" : "");
}

void sddf_write_head(FILE *output)
{
    fputs("SDDFA\n/*\n * \"Creator\" \"VProf " VPROF_VERSION "\"\n */ ;;\n\n", output);

    for (SddfRecord record = 0; record < SDDF_RECORD_COUNT; record++) {
        fprintf(output, "#%d:\n\"%s\" {\n", FIRST_TAG + record, records[record].name);
        write_field(output, &(Field){SECONDS, "time", "Seconds since the first process started"});
        for (const Field *field = records[record].fields; field->name != NULL; field++)
            write_field(output, field);
        fputs("};;\n\n", output);
    }
}

/* The length counts a NUL, as PVM's does. */
static void write_text(FILE *output, const char *text)
{
    fprintf(output, "[%zu] { \"", strlen(text) + 1);
    for (; *text != '\0'; text++) {
        if (*text == '"' || *text == '\\')
            putc('\\', output);
        putc(*text, output);
    }
    fputs("\" }", output);
}

void sddf_write_record(FILE *output, SddfRecord record, double time, const SddfCell *cells)
{
    static const int nanosecond_decimals = 9;

    fprintf(output, "\"%s\" { %s", records[record].name, decimal(time, nanosecond_decimals).text);
    for (const Field *field = records[record].fields; field->name != NULL; field++, cells++) {
        fputs(", ", output);
        if (field->type == WHOLE)
            fprintf(output, "%" G_GINT64_FORMAT, cells->whole);
        else if (field->type == SECONDS)
            fputs(decimal(cells->seconds, nanosecond_decimals).text, output);
        else
            write_text(output, cells->text != NULL ? cells->text : "");
    }
    fputs(" };;\n", output);
}
