#include "app/source/code-actions.h"

#include "app/source/code-menus.h"
#include "app/source/editor.h"

static void follow(GmsCodePane *pane, guint index)
{
    const GmsNote *note = gms_code_pane_get_note(pane);

    if (!note || !note->leads || index >= note->leads->len)
        return;

    GmsLead lead = g_array_index(note->leads, GmsLead, index);
    if (lead.inlined)
        gms_session_select_line(gms_view_get_session(pane), lead.place, lead.function);
    else
        gms_session_select_function(gms_view_get_session(pane), lead.function);
}

static GdkRectangle locate_cursor(GmsCodePane *pane)
{
    GtkTextView *view = GTK_TEXT_VIEW(gms_code_pane_get_code(pane));
    GdkRectangle area;

    gtk_text_view_get_cursor_locations(view, NULL, &area, NULL);
    gtk_text_view_buffer_to_window_coords(view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y, &area.x,
                                          &area.y);
    area.width = 1;
    return area;
}

static void show_menu(GmsCodePane *pane, gboolean only_leads, GdkRectangle area)
{
    g_autoptr(GMenuModel) menu =
        gms_row_menu_new(gms_code_pane_get_page(pane), gms_code_pane_get_note(pane), only_leads);

    gms_view_pop_up_menu(pane, menu, gms_code_pane_get_code(pane), area);
}

static void follow_or_ask(GmsCodePane *pane)
{
    const GmsNote *note = gms_code_pane_get_note(pane);

    if (note && note->leads && note->leads->len > 1)
        show_menu(pane, TRUE, locate_cursor(pane));
    else
        follow(pane, 0);
}

static void on_context_click(GtkGesture *gesture, int presses, double x, double y,
                             GmsCodePane *pane)
{
    GmsCodeView *code = gms_code_pane_get_code(pane);
    guint32 row = gms_code_view_row_at(code, y);

    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (row != GMS_NONE &&
        !gtk_text_buffer_get_has_selection(gtk_text_view_get_buffer(GTK_TEXT_VIEW(code))))
        gms_code_view_pick_row(code, row);
    show_menu(pane, FALSE, (GdkRectangle){x, y, 1, 1});
}

static gboolean on_key_pressed(GmsCodePane *pane, guint key, guint code, GdkModifierType modifiers)
{
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        follow_or_ask(pane);
    else if (gms_key_opens_menu(key, modifiers))
        show_menu(pane, FALSE, locate_cursor(pane));
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void on_next_hot(GSimpleAction *action, GVariant *parameter, gpointer pane)
{
    gms_code_pane_step(pane, 1);
}

static void on_previous_hot(GSimpleAction *action, GVariant *parameter, gpointer pane)
{
    gms_code_pane_step(pane, -1);
}

static void on_find(GSimpleAction *action, GVariant *parameter, gpointer pane)
{
    gms_code_pane_find(pane);
}

static void on_follow(GSimpleAction *action, GVariant *index, gpointer pane)
{
    follow(pane, g_variant_get_uint32(index));
}

static void on_go(GSimpleAction *action, GVariant *target, gpointer pane)
{
    gms_files_menu_go(gms_view_get_session(pane), target);
}

/* The selected text, or else the current row. */
static void on_copy(GSimpleAction *action, GVariant *parameter, gpointer pane)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(gms_code_pane_get_code(pane)));
    GtkTextIter start, end;

    if (!gtk_text_buffer_get_selection_bounds(buffer, &start, &end)) {
        gtk_text_iter_set_line_offset(&start, 0);
        gtk_text_buffer_get_iter_at_line_offset(buffer, &end, gtk_text_iter_get_line(&start),
                                                G_MAXINT);
    }
    g_autofree char *text = gtk_text_iter_get_text(&start, &end);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(pane), text);
}

static void on_open_in_editor(GSimpleAction *action, GVariant *parameter, gpointer pane)
{
    const GmsCodePage *page = gms_code_pane_get_page(pane);
    const GmsNote *note = gms_code_pane_get_note(pane);
    guint32 row = gms_code_view_get_row(gms_code_pane_get_code(pane));

    if (page)
        gms_editor_open(gms_view_get_session(pane), page->tally->profile,
                        note ? note->place : (GmsPlace){page->file, row == GMS_NONE ? 1 : row + 1});
}

/* These come before the text view's own. */
static void capture(GmsCodePane *pane, GtkEventController *controller)
{
    gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(GTK_WIDGET(gms_code_pane_get_code(pane)), controller);
}

GActionMap *gms_code_actions_new(GmsCodePane *pane)
{
    static const GActionEntry entries[] = {
        {.name = "next-hot", .activate = on_next_hot},
        {.name = "previous-hot", .activate = on_previous_hot},
        {.name = "find", .activate = on_find},
        {.name = "follow", .activate = on_follow, .parameter_type = "u"},
        {.name = "go", .activate = on_go, .parameter_type = GMS_FILES_MENU_TARGET},
        {.name = "copy", .activate = on_copy},
        {.name = "open-in-editor", .activate = on_open_in_editor},
    };
    GActionMap *actions = G_ACTION_MAP(g_simple_action_group_new());
    GtkGesture *click = gtk_gesture_click_new();
    GtkEventController *keys = gtk_event_controller_key_new();

    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), pane);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect(click, "pressed", G_CALLBACK(on_context_click), pane);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), pane);
    g_signal_connect_swapped(gms_code_pane_get_code(pane), "follow", G_CALLBACK(follow_or_ask),
                             pane);
    capture(pane, GTK_EVENT_CONTROLLER(click));
    capture(pane, keys);
    return actions;
}

void gms_code_actions_update(GActionMap *actions, const GmsCodePage *page)
{
    gboolean has_hot_rows = page && gms_page_step(page, GMS_NONE, 1) != GMS_NONE;

    gms_action_enable(actions, "next-hot", has_hot_rows);
    gms_action_enable(actions, "previous-hot", has_hot_rows);
    gms_action_enable(actions, "find", page != NULL);
    gms_action_enable(actions, "open-in-editor", page != NULL);
}
