#include "export/json.h"

#include "features/registry.h"
#include "present/render/json.h"
#include "present/render/json_text.h"

enum {
    SCHEMA_VERSION = 1,
};

void json_render(const Query *query, const Document *view, GString *output)
{
    JsonObject *report = json_object_new();
    json_object_set_int_member(report, "schema", SCHEMA_VERSION);

    /* The schema promises every list, also those that no collector fills. */
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        for (const ReportList *list = (*feature)->lists; list != NULL && list->key != NULL;
             list++) {
            g_autoptr(Table) table = list->make(query);
            json_object_set_array_member(report, list->key,
                                         table != NULL ? json_of_list(table) : json_array_new());
        }
    }
    if (view != NULL)
        json_object_set_array_member(report, "tables", json_of_tables(view));

    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(root, report);
    g_autofree char *text = json_text(root);
    g_string_append_printf(output, "%s\n", text);
}
