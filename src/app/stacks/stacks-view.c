#include "app/stacks/stacks-view.h"

#include <glib/gi18n.h>

#include "app/stacks/stack-rows.h"
#include "app/widgets/row-names.h"
#include "base/text.h"
#include "graph/caption.h"

#define ITEMS_IN_TITLE 40

struct _GmsStacksView {
    GmsView parent_instance;

    GtkLabel *summary, *title;
    GtkToggleButton *highlight;
    GtkListView *stack_list, *frame_list;
    GtkSingleSelection *stack_selection, *frame_selection;

    GmsProfile *profile; /* which owns these two */
    const GmsStacks *stacks;
    const GmsStack *stack;
    gboolean following; /* the lists are being set, rather than chosen from */
};

G_DEFINE_FINAL_TYPE(GmsStacksView, gms_stacks_view, GMS_TYPE_VIEW)

/* A row finds what it shows by its position. */
static void set_length(GtkSingleSelection *selection, guint32 length)
{
    g_autoptr(GListModel) blanks = gms_blank_list_new(length);

    gtk_single_selection_set_model(selection, blanks);
}

static void set_up_stack_row(GmsStacksView *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(GMS_TYPE_STACK_ROW, NULL));
}

static void bind_stack_row(GmsStacksView *self, GtkListItem *item)
{
    gms_stack_row_set(GMS_STACK_ROW(gtk_list_item_get_child(item)), self->stacks,
                      &self->stacks->stacks[gtk_list_item_get_position(item)]);
}

static void set_up_frame_row(GmsStacksView *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(GMS_TYPE_FRAME_ROW, NULL));
}

static void bind_frame_row(GmsStacksView *self, GtkListItem *item)
{
    gms_frame_row_set(GMS_FRAME_ROW(gtk_list_item_get_child(item)), self->stack,
                      gtk_list_item_get_position(item));
}

static void update_highlight(GmsStacksView *self)
{
    GmsSession *session = gms_view_get_session(self);

    if (self->stack && gtk_toggle_button_get_active(self->highlight)) {
        g_autoptr(GArray) functions = gms_stack_list_functions(self->stack);
        gms_session_set_highlight(session, (const guint32 *)(gpointer)functions->data,
                                  functions->len);
    } else {
        gms_session_set_highlight(session, NULL, 0);
    }
}

static void frame_chosen(GmsStacksView *self)
{
    GmsSession *session = gms_view_get_session(self);
    guint depth = gtk_single_selection_get_selected(self->frame_selection);

    if (self->following || depth == GTK_INVALID_LIST_POSITION)
        return;

    const GmsStackFrame *frame = &self->stack->frames[depth];
    if (frame->place.file)
        gms_session_select_line(session, frame->place, frame->function);
    else if (frame->function != GMS_NONE)
        gms_session_select_function(session, frame->function);
}

static void frame_activated(GmsStacksView *self, guint depth)
{
    gtk_single_selection_set_selected(self->frame_selection, depth);
    frame_chosen(self);
    if (self->stack->frames[depth].function != GMS_NONE)
        gms_session_request(gms_view_get_session(self), GMS_REQUEST_SHOW_SOURCE);
}

static void show_frame(GmsStacksView *self, guint depth)
{
    self->following = TRUE;
    gtk_single_selection_set_selected(self->frame_selection, depth);
    self->following = FALSE;
    if (depth != GTK_INVALID_LIST_POSITION)
        gtk_widget_activate_action(GTK_WIDGET(self->frame_list), "list.scroll-to-item", "u", depth);
}

static void show_stack(GmsStacksView *self, const GmsStack *stack)
{
    g_autofree char *title = gms_stack_describe_ranks(stack, ITEMS_IN_TITLE);

    set_length(self->frame_selection, 0);
    self->stack = stack;
    set_length(self->frame_selection, stack->n_frames);
    gtk_label_set_text(self->title, title);
}

static void stack_chosen(GmsStacksView *self)
{
    guint position = gtk_single_selection_get_selected(self->stack_selection);

    if (self->following || !self->stacks || position >= self->stacks->n_stacks)
        return;
    show_stack(self, &self->stacks->stacks[position]);
    show_frame(self, gms_stack_find_main_frame(self->stack));
    frame_chosen(self);
    update_highlight(self);
}

static void copy_stack(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsStacksView *self = GMS_STACKS_VIEW(widget);

    if (!self->stack)
        return;

    g_autofree char *text = gms_stack_describe(self->stack);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    gms_session_tell(gms_view_get_session(self), _("Copied the stack"));
}

static void update_summary(GmsStacksView *self)
{
    guint32 n_stacks = self->stacks->n_stacks, n_ranks = self->stacks->n_ranks;
    g_autofree char *stacks = g_strdup_printf(ngettext("%s stack", "%s stacks", n_stacks),
                                              gms_format_count(n_stacks).text);
    g_autofree char *ranks =
        g_strdup_printf(ngettext("%s rank", "%s ranks", n_ranks), gms_format_count(n_ranks).text);
    g_autofree char *summary = g_strjoin(GMS_FACT_SEPARATOR, ranks, stacks, NULL);

    gtk_label_set_text(self->summary, summary);
}

static void forget_profile(GmsStacksView *self)
{
    set_length(self->frame_selection, 0);
    set_length(self->stack_selection, 0);
    self->stack = NULL;
    self->stacks = NULL;
    g_clear_pointer(&self->profile, gms_profile_unref);
}

static void gms_stacks_view_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsStacksView *self = GMS_STACKS_VIEW(view);
    GmsProfile *profile = analysis->scope->profile;
    guint position = fresh ? 0 : gtk_single_selection_get_selected(self->stack_selection);

    if (profile == self->profile && !fresh)
        return;

    self->following = TRUE;
    forget_profile(self);
    self->profile = gms_profile_ref(profile);
    self->stacks = profile->job->stacks;
    if (self->stacks) {
        position = position < self->stacks->n_stacks ? position : 0;
        set_length(self->stack_selection, self->stacks->n_stacks);
        gtk_single_selection_set_selected(self->stack_selection, position);
        update_summary(self);
    }
    self->following = FALSE;

    gtk_widget_set_visible(GTK_WIDGET(self->highlight), profile->n_ranks > 0);
    if (!self->stacks)
        return;

    /* With no profile to have a hottest line, the place of the crash is the one to show. */
    if (fresh && profile->n_ranks == 0) {
        stack_chosen(self);
    } else {
        show_stack(self, &self->stacks->stacks[position]);
        update_highlight(self);
    }
}

static gboolean is_selected(const GmsStackFrame *frame, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_FUNCTION)
        return frame->function == selection->function && !frame->inlined;
    return selection->kind != GMS_SELECTED_NOTHING && frame->place.file &&
           gms_place_equal(frame->place, selection->place);
}

static void gms_stacks_view_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsStacksView *self = GMS_STACKS_VIEW(view);
    guint chosen = gtk_single_selection_get_selected(self->frame_selection);
    guint32 depth = 0;

    if (!self->stack ||
        (chosen < self->stack->n_frames && is_selected(&self->stack->frames[chosen], selection)))
        return;
    while (depth < self->stack->n_frames && !is_selected(&self->stack->frames[depth], selection))
        depth++;
    show_frame(self, depth < self->stack->n_frames ? depth : GTK_INVALID_LIST_POSITION);
}

static void gms_stacks_view_dispose(GObject *object)
{
    GmsStacksView *self = GMS_STACKS_VIEW(object);

    if (self->profile)
        forget_profile(self);
    G_OBJECT_CLASS(gms_stacks_view_parent_class)->dispose(object);
}

static void gms_stacks_view_class_init(GmsStacksViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_stacks_view_dispose;
    GMS_VIEW_CLASS(class)->analysis_changed = gms_stacks_view_analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = gms_stacks_view_selection_changed;

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/stacks-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, summary);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, title);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, highlight);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, stack_list);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, frame_list);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, stack_selection);
    gtk_widget_class_bind_template_child(widget_class, GmsStacksView, frame_selection);
    gtk_widget_class_bind_template_callback(widget_class, set_up_stack_row);
    gtk_widget_class_bind_template_callback(widget_class, bind_stack_row);
    gtk_widget_class_bind_template_callback(widget_class, set_up_frame_row);
    gtk_widget_class_bind_template_callback(widget_class, bind_frame_row);
    gtk_widget_class_bind_template_callback(widget_class, stack_chosen);
    gtk_widget_class_bind_template_callback(widget_class, frame_chosen);
    gtk_widget_class_bind_template_callback(widget_class, frame_activated);
    gtk_widget_class_bind_template_callback(widget_class, update_highlight);

    gtk_widget_class_install_action(widget_class, "stacks.copy", NULL, copy_stack);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "stacks.copy",
                                        NULL);
}

static void gms_stacks_view_init(GmsStacksView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gms_list_name_rows(self->stack_list, _("Stacks"));
    gms_list_name_rows(self->frame_list, _("Frames, innermost first"));
}
