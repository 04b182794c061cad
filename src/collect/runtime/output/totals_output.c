#include "collect/runtime/output/totals_output.h"

#include "collect/runtime/output/short_output.h"
#include "collect/runtime/output/tail.h"
#include "collect/runtime/system/kernel.h"

static TotalsPace pace;
static Tail tail;
static CaptureWriter *tail_writer;

void totals_output_reset(CaptureFile *file)
{
    pace = (TotalsPace){0};
    tail_attach(&tail, file);
}

static void write_tail(const WriterPass *pass)
{
    if (tail_writer == NULL)
        tail_writer = kernel_reserve(sizeof *tail_writer);
    if (tail_writer == NULL)
        return;

    TotalsOutput output = {pass, tail_writer, .is_provisional = true};
    tail_begin(&tail, tail_writer);
    FOR_EACH_COLLECTOR(write_totals, &output)
    tail_finish(&tail, tail_writer);
}

void totals_output_end_pass(const WriterPass *pass)
{
    bool is_due = pass_takes_totals(pass, &pace);
    if (is_due) {
        TotalsOutput output = {pass, &pass->capture->writer};
        FOR_EACH_COLLECTOR(write_totals, &output)
        pace.records += output.records;
    }
    capture_file_end_pass(pass->capture, pass);

    bool has_lost_tail = tail_take_removal(&tail);
    if (!is_due && (pass->flush || has_lost_tail) && !short_output_is_in_use())
        write_tail(pass);
}
