/* Holds the program to released.txt, which explains its own lines. */

#include "cli/run.h"

typedef struct {
    const char *name, *operands;
    GString *flags;
    GHashTable *fields; /* "PATH TYPE" of every plain value in the samples */
} Command;

static const char *type_of(JsonNode *value)
{
    if (JSON_NODE_HOLDS_NULL(value))
        return "null";
    if (json_node_get_value_type(value) == G_TYPE_STRING)
        return "string";
    return json_node_get_value_type(value) == G_TYPE_BOOLEAN ? "boolean" : "number";
}

/* NOLINTNEXTLINE(misc-no-recursion): our documents are five levels deep at most. */
static void collect_fields(GHashTable *fields, const char *path, JsonNode *node)
{
    if (JSON_NODE_HOLDS_OBJECT(node)) {
        JsonObjectIter iter;
        const char *key;
        JsonNode *member;

        json_object_iter_init(&iter, json_node_get_object(node));
        while (json_object_iter_next(&iter, &key, &member)) {
            g_autofree char *inner = g_strconcat(path, ".", key, NULL);
            collect_fields(fields, inner, member);
        }
    } else if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *array = json_node_get_array(node);
        g_autofree char *inner = g_strconcat(path, "[]", NULL);

        for (guint i = 0; i < json_array_get_length(array); i++)
            collect_fields(fields, inner, json_array_get_element(array, i));
    } else {
        g_hash_table_add(fields, g_strjoin(" ", path, type_of(node), NULL));
    }
}

static void add_sample(Command *command, const char *words)
{
    g_autoptr(JsonObject) document = run_json("$CLI %s --format json %s", command->name, words);
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), document);

    collect_fields(command->fields, "", root);
}

static void check_field(const Command *command, const char *path, const char *promised)
{
    static const char *const types[] = {"string", "number", "boolean", "null"};

    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autofree char *field = g_strjoin(" ", path, types[i], NULL);
        gboolean optional = g_str_equal(types[i], "null") && g_str_has_suffix(promised, "?");
        gboolean found = g_hash_table_contains(command->fields, field);

        if (!optional && found != g_str_has_prefix(promised, types[i]))
            g_error("%s promised %s as %s, but has it %s %s", command->name, path, promised,
                    found ? "as" : "nowhere as", types[i]);
    }
}

/* Only a command line that is understood gets as far as its files. */
static void check_accepts(const Command *command, const char *words)
{
    g_autofree char *line = g_strjoin(" ", "$CLI", command->name, words, command->operands, NULL);

    /* record passes on the status of its command, and has the shell's for one that is not found. */
    run_failing(line, g_str_equal(command->name, "record") ? 127 : 1, "missing: No such file");
}

static void check_query(const Command *command, const char *words)
{
    g_autofree char *answer = run_text("$CLI %s %s %s", command->name, words, command->operands);

    assert_matches(answer, "gmonscope-cli ");
}

static void check_columns(const Command *command, const char *names, const char *words)
{
    g_autofree char *csv = run_text("$CLI %s --format csv %s", command->name, words);
    g_autofree char *pattern = g_strdup_printf("\\A%s(,|$)", names);

    assert_matches(csv, pattern);
}

static void check_line(Command *command, char *line)
{
    const char *kind = strsep(&line, " ");

    if (g_str_equal(kind, "flag")) {
        g_string_append_printf(command->flags, " %s", line);
    } else if (g_str_equal(kind, "choice")) {
        check_accepts(command, line);
    } else if (g_str_equal(kind, "query")) {
        check_query(command, line);
    } else if (g_str_equal(kind, "sample")) {
        add_sample(command, line);
    } else if (g_str_equal(kind, "field")) {
        const char *path = strsep(&line, " ");
        check_field(command, path, line);
    } else {
        const char *names = strsep(&line, " ");
        g_assert_cmpstr(kind, ==, "csv");
        check_columns(command, names, line);
    }
}

/* section is a command's part of the list, from its name on. */
static void check_command(char *section)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Command command = {.flags = flags, .fields = fields};

    command.name = strsep(&section, " ");
    command.operands = strsep(&section, "\n");
    for (char *line; (line = strsep(&section, "\n"));)
        if (*line && *line != '#')
            check_line(&command, line);
    check_accepts(&command, flags->str);
}

static void test_released(void)
{
    g_autofree char *list = run_text("cat ../cli/released.txt");
    g_auto(GStrv) sections = g_strsplit(list, "\ncommand ", -1);

    use_new_folder();
    g_assert_cmpuint(g_strv_length(sections), >, 1);
    for (char **section = sections + 1; *section; section++)
        check_command(*section);
}

void add_released_tests(void)
{
    g_test_add_func("/cli/released", test_released);
}
