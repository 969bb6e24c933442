#include "report/export/folded.h"

#include <math.h>

#include "base/key-table.h"
#include "model/stack-list.h"

/* Stacks that differ only in their addresses fold into one line. */
typedef struct {
    guint32 caller;
    const char *name;
    gboolean is_inlined;
    double cost;
} Frame;

typedef struct {
    GmsKeyTable keys;
    GArray *frames;
} Tree;

static Frame *frame_at(const Tree *tree, guint32 index)
{
    return &g_array_index(tree->frames, Frame, index);
}

static guint32 add_frame(Tree *tree, Frame frame)
{
    guint32 index =
        gms_key_table_add(&tree->keys, frame.caller, (guintptr)frame.name, frame.is_inlined);

    if (index == tree->frames->len)
        g_array_append_val(tree->frames, frame);
    return index;
}

static void fold_stacks(const GmsTally *tally, gboolean inlined, Tree *tree)
{
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = inlined ? gms_tally_get_frames(tally, NULL) : NULL;
    g_autoptr(GArray) stacks = gms_stack_list_new(tally);
    g_autofree guint32 *innermost = g_new(guint32, stacks->len + 1);

    for (guint s = 0; s < stacks->len; s++) {
        const GmsListedStack *stack = &g_array_index(stacks, GmsListedStack, s);
        guint32 function = profile->locations[stack->location].function;
        guint32 at = stack->caller == GMS_NONE ? GMS_NONE : innermost[stack->caller];

        at = add_frame(tree, (Frame){at, gms_profile_function_name(profile, function), FALSE, 0});
        if (frames) {
            for (guint32 i = frames->first[stack->location + 1] - 1;
                 i > frames->first[stack->location]; i--)
                at = add_frame(tree, (Frame){at, frames->frames[i - 1].inlined, TRUE, 0});
        }
        frame_at(tree, at)->cost += stack->self_cost;
        innermost[s] = at;
    }
}

static void write_line(const Tree *tree, guint32 innermost, double count, FILE *stream)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();

    for (guint32 at = innermost; at != GMS_NONE; at = frame_at(tree, at)->caller)
        g_ptr_array_add(path, frame_at(tree, at));
    for (guint i = path->len; i > 0; i--) {
        const Frame *frame = path->pdata[i - 1];
        /* The format has no way to quote the semicolon of Rust's "[u8; 4]". */
        g_autofree char *name = g_strdelimit(g_strdup(frame->name), ";", ':');

        fprintf(stream, "%s%s%c", name, frame->is_inlined ? "_[i]" : "", i > 1 ? ';' : ' ');
    }
    fprintf(stream, "%.0f\n", count);
}

void gms_export_folded(const GmsTally *tally, gboolean inlined, FILE *stream)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    Tree tree = {.frames = frames};
    double sample_cost = tally->sample_cost > 0 ? tally->sample_cost : tally->cost;
    double samples = 0, written = 0;

    fold_stacks(tally, inlined, &tree);
    /* Counts must be whole. Rounding their running sum keeps the total right. */
    for (guint32 i = 0; i < frames->len; i++) {
        samples += frame_at(&tree, i)->cost / sample_cost;
        if (round(samples) > written)
            write_line(&tree, i, round(samples) - written, stream);
        written = round(samples);
    }
    gms_key_table_clear(&tree.keys);
}
