#include "app/stacks/stack-rows.h"

#include <glib/gi18n.h>

#include "app/widgets/widgets.h"
#include "base/text.h"
#include "graph/caption.h"

#define ITEMS_IN_ROW 12
#define ITEMS_IN_TOOLTIP 100

struct _GmsStackRow {
    GtkBox parent_instance;

    GtkLabel *count, *function, *signal, *odd, *details;
};

struct _GmsFrameRow {
    GtkBox parent_instance;

    GtkLabel *depth, *function, *inlined, *place;
};

G_DEFINE_FINAL_TYPE(GmsStackRow, gms_stack_row, GTK_TYPE_BOX)
G_DEFINE_FINAL_TYPE(GmsFrameRow, gms_frame_row, GTK_TYPE_BOX)

static const char *name_frame(const GmsStackFrame *frame, gboolean whole)
{
    if (!frame->name)
        return _("Outside the executable");
    return whole ? frame->name : frame->short_name;
}

/* Its file and line, or failing that its address. */
static char *locate_frame(const GmsStackFrame *frame, gboolean whole)
{
    if (!frame->place.file)
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", frame->address);
    if (!whole)
        return gms_place_to_text(frame->place);

    g_autofree char *path = gms_text_clean(frame->place.file);
    return g_strdup_printf("%s:%u", path, frame->place.line);
}

/* NULL if the files name no signal. */
static char *name_signal(const GmsStack *stack)
{
    if (stack->signal_name || stack->signal == 0)
        return g_strdup(stack->signal_name);
    /* Translators: a Unix signal that has no name. */
    return g_strdup_printf(_("Signal %u"), stack->signal);
}

char *gms_stack_describe_ranks(const GmsStack *stack, guint most_items)
{
    g_autofree char *list = gms_stack_ranks_to_text(stack, most_items);
    g_autofree char *ranks = g_strdup_printf(ngettext("Rank %s", "Ranks %s", stack->n_ranks), list);

    if (stack->first_thread)
        return g_steal_pointer(&ranks);

    g_autofree char *threads = g_strdup_printf(
        /* Translators: threads besides the one that failed, or the first. */
        ngettext("%s other thread", "%s other threads", stack->n_threads),
        gms_format_count(stack->n_threads).text);
    return g_strjoin(GMS_FACT_SEPARATOR, threads, ranks, NULL);
}

char *gms_stack_describe(const GmsStack *stack)
{
    g_autofree char *ranks = gms_stack_describe_ranks(stack, 0);
    g_autofree char *signal = name_signal(stack);
    GString *text = g_string_new(ranks);

    if (signal)
        g_string_append_printf(text, ": %s", signal);
    for (guint32 i = 0; i < stack->n_frames; i++) {
        const GmsStackFrame *frame = &stack->frames[i];
        g_autofree char *place = locate_frame(frame, TRUE);

        g_string_append_printf(text, "\n#%-3u %s  %s", i, name_frame(frame, TRUE), place);
        if (frame->inlined)
            g_string_append_printf(text, "  (%s)", _("inlined"));
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

/* Counts line up when each is as wide as the largest could be. */
static void set_number(GtkLabel *label, guint32 number, guint32 largest)
{
    gtk_label_set_text(label, gms_format_count(number).text);
    gtk_label_set_width_chars(label, (int)g_utf8_strlen(gms_format_count(largest).text, -1));
}

void gms_stack_row_set(GmsStackRow *self, const GmsStacks *stacks, const GmsStack *stack)
{
    const GmsStackFrame *frame = &stack->frames[gms_stack_find_main_frame(stack)];
    g_autofree char *place = locate_frame(frame, FALSE);
    g_autofree char *ranks = gms_stack_describe_ranks(stack, ITEMS_IN_ROW);
    g_autofree char *details = g_strjoin(GMS_FACT_SEPARATOR, place, ranks, NULL);
    g_autofree char *signal = name_signal(stack);
    g_autofree char *more_ranks = gms_stack_describe_ranks(stack, ITEMS_IN_TOOLTIP);
    g_autofree char *tooltip = g_strjoin("\n", name_frame(frame, TRUE), more_ranks, NULL);

    set_number(self->count, stack->n_ranks, stacks->n_ranks);
    gtk_label_set_text(self->function, name_frame(frame, FALSE));
    gtk_label_set_text(self->signal, signal ? signal : "");
    gtk_widget_set_visible(GTK_WIDGET(self->signal), signal != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->odd), stack->odd);
    gtk_label_set_text(self->details, details);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), tooltip);
    gms_widget_set_class(self, "odd", stack->odd);
    gms_widget_set_class(self, "other-threads", !stack->first_thread);
}

void gms_frame_row_set(GmsFrameRow *self, const GmsStack *stack, guint32 depth)
{
    const GmsStackFrame *frame = &stack->frames[depth];
    g_autofree char *place = locate_frame(frame, FALSE);
    g_autofree char *path = locate_frame(frame, TRUE);
    g_autofree char *tooltip = frame->place.file
                                   ? g_strdup_printf("%s\n%s\n0x%" G_GINT64_MODIFIER "x",
                                                     name_frame(frame, TRUE), path, frame->address)
                                   : g_strjoin("\n", name_frame(frame, TRUE), path, NULL);

    set_number(self->depth, depth, stack->n_frames - 1);
    gtk_label_set_text(self->function, name_frame(frame, FALSE));
    gtk_widget_set_visible(GTK_WIDGET(self->inlined), frame->inlined);
    gtk_label_set_text(self->place, place);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), tooltip);
    gms_widget_set_class(self->function, "dim-label", frame->function == GMS_NONE);
    gms_widget_set_class(self->place, "dim-label", !frame->place.file);
}

static void gms_stack_row_class_init(GmsStackRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/stack-row.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsStackRow, count);
    gtk_widget_class_bind_template_child(widget_class, GmsStackRow, function);
    gtk_widget_class_bind_template_child(widget_class, GmsStackRow, signal);
    gtk_widget_class_bind_template_child(widget_class, GmsStackRow, odd);
    gtk_widget_class_bind_template_child(widget_class, GmsStackRow, details);
}

static void gms_stack_row_init(GmsStackRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void gms_frame_row_class_init(GmsFrameRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/frame-row.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFrameRow, depth);
    gtk_widget_class_bind_template_child(widget_class, GmsFrameRow, function);
    gtk_widget_class_bind_template_child(widget_class, GmsFrameRow, inlined);
    gtk_widget_class_bind_template_child(widget_class, GmsFrameRow, place);
}

static void gms_frame_row_init(GmsFrameRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
