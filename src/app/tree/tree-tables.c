#include "app/tree/tree-tables.h"

#include <glib/gi18n.h>

#include "app/tables/common-columns.h"
#include "app/tree/selecting.h"
#include "model/call-tree.h"
#include "model/range.h"
#include "model/wording.h"

/* The hot path ends where its next step has less than this share of all. */
#define HOT_SHARE 0.05
/* Bottom-up it ends sooner, so that the other hot functions stay in sight. */
#define HOT_CALLERS 3
#define KEY_FACTOR G_GUINT64_CONSTANT(0x100000001b3)

/* A row opens if it is on its holder's hot path, so opening any row shows where its time goes. */
static gboolean starts_open(const GmsCallNode *nodes, guint32 index, gboolean bottom_up)
{
    const GmsCallNode *node = &nodes[index], *parent = &nodes[node->parent];

    if (node->n_children == 0 || parent->first_child != index)
        return FALSE;
    if (bottom_up)
        return node->depth <= HOT_CALLERS;
    return parent->n_children == 1 || nodes[node->first_child].cost >= HOT_SHARE * nodes[0].cost;
}

/* A chain of calls with no fork is not indented, or a deep stack would leave no room for names. */
static gboolean continues_chain(const GmsCallNode *nodes, const GmsCallNode *node)
{
    const GmsCallNode *parent = &nodes[node->parent];

    return parent->n_children == 1 && nodes[parent->parent].n_children == 1;
}

static void name_row(GmsRows *rows, GmsRow *row, const GmsCallNode *node)
{
    row->name = gms_call_node_label(gms_rows_profile(rows), node);
    row->whole_name = gms_call_node_name(gms_rows_profile(rows), node);
    if (node->skips_calls) {
        char *marked = g_strconcat("? → ", row->name, NULL);

        g_ptr_array_add(rows->values, marked);
        row->name = marked;
    }
}

/* The first node has no row, so the index of a row is one less than that of its node. */
static void add_row(GmsRows *rows, const GmsCallNode *nodes, guint32 index, gboolean bottom_up)
{
    const GmsCallNode *node = &nodes[index];
    GmsRow *row = gms_rows_add(rows);

    name_row(rows, row, node);
    row->function = node->function;
    row->caller = nodes[node->parent].function;
    row->place = node->place;
    row->self = node->self_cost;
    row->total = node->cost;
    row->total_range = node->range;
    row->branching = (GmsBranching){
        .key = g_str_hash(row->whole_name),
        .has_children = node->n_children > 0,
        .starts_open = starts_open(nodes, index, bottom_up),
        .is_inlined = node->inlined != NULL,
    };
    if (node->parent > 0) {
        const GmsBranching *above = &gms_rows_at(rows, node->parent - 1)->branching;

        row->holder = node->parent - 1;
        row->branching.key ^= above->key * KEY_FACTOR;
        row->branching.level = above->level + !continues_chain(nodes, node);
    }
    rows->hottest = MAX(rows->hottest, node->cost);
}

/* A path's part of a function's self time is a guess wherever its total is one. */
static void bound_self_cost(const GmsTally *tally, GmsRow *row)
{
    if (row->self > 0 && row->total_range.min == 0 && row->total_range.max > 0)
        row->self_range = (GmsRange){0, gms_tally_self_range(tally, row->function).max};
    else if (row->self > 0 && row->total_range.max > 0)
        row->self_range = gms_tally_self_range(tally, row->function);
}

static void list_tree(GmsRows *rows, gboolean bottom_up)
{
    const GmsTally *tally = rows->analysis->tally;
    const GmsDiff *diff = rows->analysis->diff;
    gboolean inlined = rows->option && gms_profile_measures_totals(tally->profile);
    g_autoptr(GArray) tree = gms_call_tree_new(tally, (bottom_up ? GMS_TREE_BOTTOM_UP : 0) |
                                                          (inlined ? GMS_TREE_INLINED : 0));

    rows->nested = TRUE;
    for (guint32 i = 1; i < tree->len; i++) {
        add_row(rows, (const GmsCallNode *)(void *)tree->data, i, bottom_up);

        GmsRow *row = &g_array_index(rows->rows, GmsRow, i - 1);
        if (!bottom_up)
            bound_self_cost(tally, row);
        else if (diff && !inlined && row->holder == GMS_NONE)
            row->diff = gms_diff_find_after(diff, row->function);
        row->change = row->diff ? &row->diff->self : NULL;
    }
}

static void list_top_down(GmsRows *rows)
{
    list_tree(rows, FALSE);
}

static void list_bottom_up(GmsRows *rows)
{
    list_tree(rows, TRUE);
}

static guint fit_top_down(const GmsRow *row, const GmsSelection *selection)
{
    if (row->function != selection->function)
        return 0;
    if (row->branching.is_inlined)
        return selection->kind == GMS_SELECTED_LINE &&
               gms_place_equal(row->place, selection->place);
    return 1 + (selection->kind == GMS_SELECTED_ARC && row->caller == selection->caller);
}

/* Here a row's caller is the function of its holder, which it calls. */
static guint fit_bottom_up(const GmsRow *row, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_ARC && row->function == selection->caller &&
        row->caller == selection->function)
        return 3;
    if (row->function != selection->function)
        return 0;
    return 1 + (row->holder == GMS_NONE);
}

static void select_top_down(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    gms_select_in_tree(session, row->function, row->place, GMS_NONE);
}

static void select_bottom_up(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    gms_select_in_tree(session, row->function, row->place, row->caller);
}

static double self_cost(const GmsRows *rows, const GmsRow *row)
{
    return row->self;
}

static GmsRange self_range(const GmsRows *rows, const GmsRow *row)
{
    return row->self_range;
}

static GmsLabel label_file(const GmsRows *rows, const GmsRow *row)
{
    GmsPlace place = row->place.file
                         ? row->place
                         : gms_profile_function_place(gms_rows_profile(rows), row->function);

    return gms_row_place(rows, &(GmsRow){.place = {.file = place.file}});
}

#define TOTAL_TOOLTIP                                                                              \
    N_("The time on this path. With ≈ or a range it is a guess from call counts, and ? stands "  \
       "for unknown calls.")
#define CALLERS_TOOLTIP                                                                            \
    N_("Self time, split by caller. With ≈ or a range it is a guess from call counts, and ? "    \
       "stands for unknown calls.")

static const GmsColumn function_column = {"function",
                                          N_("Function"),
                                          .type = GMS_COLUMN_NAME,
                                          .label = gms_row_function,
                                          .shown = GMS_SHOWN_ALWAYS,
                                          .badged = TRUE};
static const GmsColumn file_column = {
    "file",     N_("File"), .type = GMS_COLUMN_PLACE, .label = label_file, .needs = GMS_NEEDS_LINES,
    .dim = TRUE};

static const GmsColumn *const top_down_columns[] = {
    /* xgettext:no-c-format */
    &(const GmsColumn){"total-percent", N_("Total %"), TOTAL_TOOLTIP, GMS_COLUMN_HEAT,
                       gms_row_total, .range = gms_row_total_range, .shown = GMS_SHOWN_ALWAYS,
                       .measured_tooltip = N_("The time on this path.")},
    &(const GmsColumn){"total-seconds", N_("Total"), TOTAL_TOOLTIP, GMS_COLUMN_COST, gms_row_total,
                       .range = gms_row_total_range, .shown = GMS_SHOWN_ALWAYS, .spare = 2,
                       .measured_tooltip = N_("The time on this path.")},
    &(const GmsColumn){"self-seconds", N_("Self"), N_("The time on this path, without callees."),
                       GMS_COLUMN_COST, self_cost, .range = self_range, .shown = GMS_SHOWN_ALWAYS,
                       .spare = 1},
    &function_column,
    &file_column,
    NULL,
};

static const GmsColumn *const bottom_up_columns[] = {
    &gms_column_change,
    /* xgettext:no-c-format */
    &(const GmsColumn){"percent", N_("Self %"), CALLERS_TOOLTIP, GMS_COLUMN_HEAT, gms_row_total,
                       .range = gms_row_total_range, .shown = GMS_SHOWN_ALWAYS,
                       .measured_tooltip = N_("Self time, split by caller.")},
    &(const GmsColumn){"seconds", N_("Self"), CALLERS_TOOLTIP, GMS_COLUMN_COST, gms_row_total,
                       .range = gms_row_total_range, .shown = GMS_SHOWN_ALWAYS, .spare = 1,
                       .measured_tooltip = N_("Self time, split by caller.")},
    &function_column,
    &file_column,
    NULL,
};

const GmsTableKind gms_top_down_table = {
    .id = "top-down",
    .title = N_("Call tree, top-down"),
    .columns = top_down_columns,
    .list = list_top_down,
    .fit = fit_top_down,
    .select = select_top_down,
    .is_tree = TRUE,
    .option_key = "show-inlined",
    .empty_title = N_("No Call Tree"),
    .empty_hint = N_("No time was sampled."),
};

const GmsTableKind gms_bottom_up_table = {
    .id = "bottom-up",
    .title = N_("Call tree, bottom-up"),
    .columns = bottom_up_columns,
    .list = list_bottom_up,
    .fit = fit_bottom_up,
    .select = select_bottom_up,
    .is_tree = TRUE,
    .option_key = "show-inlined",
    .empty_title = N_("No Call Tree"),
    .empty_hint = N_("No time was sampled."),
};
