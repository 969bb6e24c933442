#include "graph/flame/flame.h"

#include <glib/gi18n.h>

#include "base/key-table.h"
#include "graph/flame/search.h"
#include "model/diff/counterparts.h"
#include "model/labels.h"
#include "model/own/own-code.h"
#include "model/range.h"

static void prepare_functions(const GmsFlame *flame)
{
    const GmsProfile *profile = flame->tally->profile;
    g_autofree guint8 *listed = g_new0(guint8, profile->n_functions);
    g_autofree guint32 *functions = g_new(guint32, flame->frames->len);
    guint32 count = 0;

    for (guint32 i = 1; i < flame->frames->len; i++) {
        guint32 function = gms_flame_frame(flame, i)->function;

        if (!listed[function])
            functions[count++] = function;
        listed[function] = TRUE;
    }
    gms_profile_prepare_places(profile, functions, count, NULL);
    gms_profile_prepare_labels(profile, functions, count);
}

static gboolean is_library(GmsOwnCode *own, const GmsCallNode *frame)
{
    if (frame->function == GMS_NONE)
        return FALSE;
    return frame->inlined ? !gms_own_code_has_place(own, frame->function, frame->place)
                          : !gms_own_code_has_function(own, frame->function);
}

static gboolean is_wider(const GmsCallNode *frame, const GmsCallNode *other)
{
    return frame->self_cost != other->self_cost ? frame->self_cost > other->self_cost
                                                : frame->cost > other->cost;
}

static void gather_codes(GmsFlame *flame, const char *const *code_rules)
{
    const GmsProfile *profile = flame->tally->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, code_rules);
    g_auto(GmsKeyTable) keys = {0};
    guint n_libraries = 0;

    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);

        flame->code_of[i] = gms_key_table_add(&keys, frame->function, (guintptr)frame->inlined, 0);
        if (flame->code_of[i] == flame->codes->len) {
            GmsFlameCode first = {gms_call_node_label(profile, frame), i,
                                  .is_library = is_library(own, frame)};

            n_libraries += first.is_library;
            g_array_append_val(flame->codes, first);
        }

        GmsFlameCode *code = &g_array_index(flame->codes, GmsFlameCode, flame->code_of[i]);
        if (is_wider(frame, gms_flame_frame(flame, code->widest)))
            code->widest = i;
        code->self_cost += frame->self_cost;
        flame->hottest_cost = MAX(flame->hottest_cost, code->self_cost);
    }
    /* The first frame stands for everything, and is neither. */
    flame->has_libraries = !flame->diff && n_libraries > 0 && n_libraries < flame->codes->len - 1;
}

GmsFlame *gms_flame_new(GmsTally *tally, GmsDiff *diff, GmsTreeFlags flags, const char *search,
                        const char *const *code_rules)
{
    GmsFlame *flame = g_atomic_rc_box_new0(GmsFlame);

    flame->tally = gms_tally_ref(tally);
    flame->diff = diff ? gms_diff_ref(diff) : NULL;
    flame->flags = gms_profile_measures_totals(tally->profile) ? flags : flags & GMS_TREE_BOTTOM_UP;
    flame->frames = gms_call_tree_new(tally, flame->flags);
    flame->codes = g_array_new(FALSE, FALSE, sizeof(GmsFlameCode));
    flame->code_of = g_new(guint32, flame->frames->len);
    prepare_functions(flame);
    gather_codes(flame, code_rules);
    if (search && *search) {
        flame->search = gms_text_clean(search);
        gms_flame_run_search(flame);
    }
    return flame;
}

GmsFlame *gms_flame_ref(GmsFlame *flame)
{
    return g_atomic_rc_box_acquire(flame);
}

static void clear_flame(gpointer data)
{
    GmsFlame *flame = data;

    g_free(flame->search);
    g_free(flame->code_of);
    g_array_unref(flame->codes);
    g_array_unref(flame->frames);
    g_clear_pointer(&flame->diff, gms_diff_unref);
    gms_tally_unref(flame->tally);
}

void gms_flame_unref(GmsFlame *flame)
{
    g_atomic_rc_box_release_full(flame, clear_flame);
}

const GmsChange *gms_flame_find_change(const GmsFlame *flame, guint32 index)
{
    const GmsDiffRow *row =
        flame->diff && index > 0
            ? gms_diff_find_after(flame->diff, gms_flame_frame(flame, index)->function)
            : NULL;

    return row && row->self.significant ? &row->self : NULL;
}

/* Call counts do not prove which of several paths has a function's self time. */
static GmsRange self_range_of(const GmsTally *tally, const GmsCallNode *frame)
{
    if (gms_profile_measures_totals(tally->profile))
        return (GmsRange){0, 0};

    GmsRange all = gms_tally_self_range(tally, frame->function);
    gboolean has_all = frame->self_cost >= 0.999 * tally->functions[frame->function].self_cost;
    return (GmsRange){has_all ? all.min : 0, all.max};
}

char *gms_flame_describe_frame(const GmsFlame *flame, guint32 index)
{
    const GmsCallNode *frame = gms_flame_frame(flame, index);
    const GmsTally *tally = flame->tally;
    const GmsChange *change = gms_flame_find_change(flame, index);
    GString *text = g_string_new(gms_call_node_name(tally->profile, frame));

    if (index == 0) {
        gms_text_add_line(text, _("Sampled time: %s"),
                          gms_format_cost(tally->unit, frame->cost).text);
        return g_string_free(text, FALSE);
    }
    if (frame->inlined)
        /* Translators: %s is a function. */
        gms_text_add_line(text, _("Inlined into %s"),
                          gms_profile_function_label(tally->profile, frame->function));
    if (frame->skips_calls)
        gms_text_add_line(
            text, "%s",
            flame->flags & GMS_TREE_BOTTOM_UP
                ? _("It leads into a cycle, and the calls in between are not known.")
                : _("It is in a cycle, and the calls that lead to it are not known."));
    gms_total_add_lines(text, tally, GMS_WORDING_PATH_LINE, frame->cost, frame->range);
    if (!(flame->flags & GMS_TREE_BOTTOM_UP))
        gms_text_add_line(
            text, _("Self time on this path: %s"),
            gms_format_total(tally, frame->self_cost, self_range_of(tally, frame)).text);
    if (change)
        gms_text_add_line(text, _("Change in self time, on all paths: %s"),
                          gms_change_format(change).text);
    return g_string_free(text, FALSE);
}

char *gms_flame_describe_widths(const GmsFlame *flame)
{
    const char *width;

    if (flame->flags & GMS_TREE_BOTTOM_UP)
        width = flame->diff ? _("Width is the later run’s self time, split by caller.")
                            : _("Width is self time, split by caller.");
    else
        width = flame->diff ? _("Width is the later run’s total time.") : _("Width is total time.");
    return g_strjoin(" ", gms_wording(flame->tally->profile, GMS_WORDING_FLAME), width, NULL);
}

char *gms_flame_describe_search(const GmsFlame *flame)
{
    if (!flame->search)
        return NULL;
    if (flame->found_cost == 0)
        /* Translators: %s is what was searched for. */
        return g_strdup_printf(_("No frame matches “%s”"), flame->search);
    /* Translators: what was searched for, a time, and its share. */
    return g_strdup_printf(
        _("In or under “%s”: %s (%s)"), flame->search,
        gms_format_total(flame->tally, flame->found_cost, flame->found_range).text,
        gms_format_total_share(flame->tally, flame->found_cost, flame->found_range).text);
}

static guint32 find_child(const GmsFlame *flame, guint32 index, guint32 function,
                          const char *inlined)
{
    const GmsCallNode *parent = gms_flame_frame(flame, index);

    for (guint32 i = parent->first_child; i < parent->first_child + parent->n_children; i++)
        if (gms_flame_frame(flame, i)->function == function &&
            gms_flame_frame(flame, i)->inlined == inlined)
            return i;
    return GMS_NONE;
}

guint32 gms_flame_find_like(const GmsFlame *to, const GmsFlame *from, guint32 index)
{
    const GmsProfile *profile = to->tally->profile, *other = from->tally->profile;
    guint32 depth = gms_flame_frame(from, index)->depth, found = 0;
    g_autofree guint32 *path = g_new0(guint32, depth + 1);

    for (guint32 at = index; at != 0; at = gms_flame_frame(from, at)->parent)
        path[gms_flame_frame(from, at)->depth] = at;
    for (guint32 step = 1; step <= depth; step++) {
        const GmsCallNode *frame = gms_flame_frame(from, path[step]);
        guint32 function = profile == other
                               ? frame->function
                               : gms_profile_find_like(profile, other, frame->function);
        guint32 child = find_child(to, found, function, frame->inlined);

        if (child == GMS_NONE)
            break;
        found = child;
    }
    return found;
}
