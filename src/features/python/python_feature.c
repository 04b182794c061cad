/* Python's functions and lines, with the interpreter folded away. */

#include "features/feature.h"
#include "features/python/python_findings.h"
#include "features/python/python_stacks.h"
#include "features/python/qualified_names.h"

static gboolean has_scripts(const Code *code)
{
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (code_module(code, id)->kind == MODULE_SCRIPT)
            return TRUE;
    }
    return FALSE;
}

static void prepare(Profile *profile)
{
    if (has_scripts(profile->code)) {
        python_qualify_names(profile);
        python_prepare_stacks(profile);
    }
}

const Feature python_feature = {
    .find = python_find,
    .prepare = prepare,
};
