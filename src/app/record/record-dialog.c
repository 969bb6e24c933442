#include "app/record/record-dialog.h"

#include <glib/gi18n.h>

#include "app/paths.h"
#include "app/record/output.h"
#include "app/record/run.h"
#include "app/widgets/chooser.h"
#include "base/text.h"

#define TICK_MS 200

struct _GmsRecordDialog {
    AdwWindow parent_instance;

    GmsOpener *opener;
    char *folder;
    GmsLoadPurpose purpose;
    GmsRecordRun *run; /* the latest, or NULL */
    guint ticking;
    guint64 bytes_shown; /* of the run's output */
    gboolean browsing;   /* the user has scrolled or clicked in it since it last moved */

    /* The last recording that was opened. */
    GmsRecordCommand opened_command;
    char *opened_path;

    GtkEditable *line, *launcher;
    GtkLabel *folder_label, *status, *clock, *instruction;
    GtkWidget *form, *close, *start, *stop, *open, *progress, *sandbox;
    GtkImage *light;
    GtkStack *lower;
    GtkTextView *output;
};

G_DEFINE_FINAL_TYPE(GmsRecordDialog, gms_record_dialog, ADW_TYPE_WINDOW)

/* A Flatpak cannot start the host's programs. */
static gboolean is_sandboxed(void)
{
    return g_getenv("FLATPAK_ID") != NULL;
}

static gboolean is_running(GmsRecordDialog *self)
{
    return self->run && !gms_record_run_get_state(self->run)->ended;
}

static GmsRecordCommand read_form(GmsRecordDialog *self)
{
    return (GmsRecordCommand){.line = g_strstrip(g_strdup(gtk_editable_get_text(self->line))),
                              .launcher =
                                  g_strstrip(g_strdup(gtk_editable_get_text(self->launcher))),
                              .folder = g_strdup(self->folder)};
}

static void show_instruction(GmsRecordDialog *self)
{
    g_auto(GmsRecordCommand) command = read_form(self);
    g_autofree char *name = gms_command_name_recording(&command);
    g_autofree char *line = gms_command_write(&command, "gmonscope-record", name);
    g_autofree char *folder = gms_command_quote(command.folder);
    g_autofree char *both = g_strdup_printf("cd %s && %s", folder, line);
    g_autofree char *text = gms_text_clean(both);

    gtk_label_set_text(self->instruction, text);
}

static void update_controls(GmsRecordDialog *self)
{
    g_auto(GmsRecordCommand) command = read_form(self);
    gboolean running = is_running(self);
    gboolean stopping = running && gms_record_run_get_state(self->run)->stops > 0;

    gtk_widget_set_sensitive(self->form, !running);
    gtk_widget_set_sensitive(self->close, !running);
    gtk_widget_set_visible(self->start, !running && !is_sandboxed());
    gtk_widget_set_visible(self->stop, running);
    gtk_button_set_label(GTK_BUTTON(self->stop), stopping ? _("_Force Stop") : _("_Stop"));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "record.start",
                                  *command.line && !running && !is_sandboxed());
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "record.copy", *command.line != '\0');
    if (is_sandboxed())
        show_instruction(self);
}

static void set_folder(GmsRecordDialog *self, const char *folder)
{
    g_autofree char *text = gms_path_abbreviate(folder);

    g_free(self->folder);
    self->folder = g_strdup(folder);
    gtk_label_set_text(self->folder_label, text);
    update_controls(self);
}

static void fill_form(GmsRecordDialog *self, const GmsRecordCommand *command)
{
    set_folder(self, command->folder);
    gtk_editable_set_text(self->line, command->line);
    gtk_editable_set_text(self->launcher, command->launcher);
}

/* style is one of libadwaita's colour classes. */
static void show_status(GmsRecordDialog *self, const char *icon, const char *style,
                        const char *text)
{
    gtk_image_set_from_icon_name(self->light, icon);
    gtk_widget_set_css_classes(GTK_WIDGET(self->light),
                               (const char *[]){style, is_running(self) ? "live" : NULL, NULL});
    gtk_label_set_text(self->status, text);
    gtk_widget_hide(self->open);
    gtk_stack_set_visible_child(self->lower, self->progress);
}

/* Scrolling to a mark would be animated, and never catch up with a program that keeps printing. */
static void scroll_to_end(GmsRecordDialog *self)
{
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->output));

    if (!self->browsing)
        gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll));
}

static void show_output(GmsRecordDialog *self, const GmsRecordState *state)
{
    g_autofree char *text = gms_output_take_text(state->output);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->output);
    GtkTextIter start, end;

    self->bytes_shown = state->output_bytes;
    self->browsing = FALSE;
    gtk_text_buffer_get_end_iter(buffer, &end);
    start = end;
    gtk_text_iter_set_line_offset(&start, 0);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &end, text, -1);

    gtk_text_iter_backward_lines(&end, GMS_OUTPUT_MOST_LINES);
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_delete(buffer, &start, &end);
}

static gboolean on_output_event(GmsRecordDialog *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);

    self->browsing |= type == GDK_SCROLL || type == GDK_BUTTON_PRESS || type == GDK_KEY_PRESS ||
                      type == GDK_TOUCH_BEGIN;
    return GDK_EVENT_PROPAGATE;
}

/* The output holds still while the user reads further up, or selects some of it. */
static gboolean follows_output(GmsRecordDialog *self)
{
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->output));
    double below = gtk_adjustment_get_upper(scroll) - gtk_adjustment_get_page_size(scroll) -
                   gtk_adjustment_get_value(scroll);

    return !self->browsing ||
           (below <= gtk_text_view_get_bottom_margin(self->output) &&
            !gtk_text_buffer_get_has_selection(gtk_text_view_get_buffer(self->output)));
}

static gboolean tick(gpointer data)
{
    GmsRecordDialog *self = data;
    const GmsRecordState *state = gms_record_run_get_state(self->run);
    guint seconds = (g_get_monotonic_time() - state->started) / G_USEC_PER_SEC;
    g_autofree char *clock = g_strdup_printf("%u:%02u", seconds / 60, seconds % 60);

    gtk_label_set_text(self->clock, clock);
    if (state->output_bytes != self->bytes_shown && (state->ended || follows_output(self)))
        show_output(self, state);
    scroll_to_end(self);
    return G_SOURCE_CONTINUE;
}

static void open_recording(GmsRecordDialog *self)
{
    const GmsRecordState *state = gms_record_run_get_state(self->run);

    gms_command_clear(&self->opened_command);
    self->opened_command = gms_command_copy(&state->command);
    g_free(self->opened_path);
    self->opened_path = g_strdup(state->path);
    gtk_widget_hide(self->open);
    gtk_widget_hide(GTK_WIDGET(self));
    gms_opener_load(self->opener, self->purpose, (const char *[]){self->opened_path, NULL});
}

static void on_ended(GmsRecordDialog *self)
{
    const GmsRecordState *state = gms_record_run_get_state(self->run);
    gboolean went_well = state->status == 0 || state->stops > 0;
    g_autofree char *text = NULL;

    g_clear_handle_id(&self->ticking, g_source_remove);
    tick(self);
    update_controls(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->line));
    if (!state->has_recording) {
        show_status(self, "dialog-error-symbolic", "error", _("Nothing was recorded."));
    } else if (went_well) {
        /* Translators: %s is the name of a folder. */
        text = g_strdup_printf(_("The last run is in %s."), gms_path_tail(state->path));
        show_status(self, "object-select-symbolic", "success", text);
        open_recording(self);
    } else {
        /* The dialog stays, since the output usually says what went wrong. */
        text = g_strdup_printf(_("The program failed with exit status %d."), state->status);
        show_status(self, "dialog-warning-symbolic", "warning", text);
        gtk_widget_show(self->open);
    }
}

static void drop_run(GmsRecordDialog *self)
{
    g_clear_handle_id(&self->ticking, g_source_remove);
    g_clear_object(&self->run);
}

static void start(GtkWidget *widget, const char *name, GVariant *parameter)
{
    GmsRecordDialog *self = GMS_RECORD_DIALOG(widget);
    g_auto(GmsRecordCommand) command = read_form(self);
    g_autoptr(GError) error = NULL;

    drop_run(self);
    self->bytes_shown = 0;
    self->browsing = FALSE;
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->output), "", 0);
    gtk_label_set_text(self->clock, "");
    gms_command_remember(&command);
    self->run = gms_record_run_start(&command, &error);
    if (!self->run) {
        show_status(self, "dialog-error-symbolic", "error", error->message);
        return;
    }
    g_signal_connect_swapped(self->run, "ended", G_CALLBACK(on_ended), self);
    self->ticking = g_timeout_add(TICK_MS, tick, self);
    tick(self);
    show_status(self, "media-record-symbolic", "error", _("Recording…"));
    gtk_widget_grab_focus(GTK_WIDGET(self->output));
    update_controls(self);
}

static void on_entered(GmsRecordDialog *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "record.start", NULL);
}

static void stop(GmsRecordDialog *self)
{
    /* A button that a key pressed gives its click a moment later. */
    if (!is_running(self))
        return;
    gms_record_run_stop(self->run);
    gtk_label_set_text(self->status, _("Waiting for the program to stop…"));
    update_controls(self);
}

static void copy_instruction(GtkWidget *widget, const char *name, GVariant *parameter)
{
    GmsRecordDialog *self = GMS_RECORD_DIALOG(widget);
    g_auto(GmsRecordCommand) command = read_form(self);

    gms_command_remember(&command);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), gtk_label_get_text(self->instruction));
}

static void take_folder(GtkFileChooser *chooser, const char *const *paths, gpointer self)
{
    set_folder(self, paths[0]);
}

static void choose_folder(GmsRecordDialog *self)
{
    GtkFileChooser *chooser = gms_chooser_new(GTK_WINDOW(self), GMS_CHOOSE_FOLDERS, _("Run In"),
                                              self->folder, take_folder, self, NULL);

    gtk_file_chooser_set_select_multiple(chooser, FALSE);
    gms_chooser_show(chooser);
}

static void present(GmsRecordDialog *self, GmsLoadPurpose purpose)
{
    self->purpose = purpose;
    gtk_window_set_title(GTK_WINDOW(self),
                         purpose == GMS_LOAD_OPEN ? _("Record") : _("Record Again and Compare"));
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->line));
}

void gms_record_dialog_ask(GmsRecordDialog *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        present(self, GMS_LOAD_OPEN);
}

gboolean gms_record_dialog_made(GmsRecordDialog *self, const GmsProfile *profile)
{
    return g_strcmp0(profile->inputs->paths[0], self->opened_path) == 0;
}

void gms_record_dialog_repeat(GmsRecordDialog *self)
{
    if (gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    fill_form(self, &self->opened_command);
    present(self, GMS_LOAD_COMPARE);
    on_entered(self);
}

GmsRecordDialog *gms_record_dialog_new(GtkWindow *parent, GmsOpener *opener)
{
    GmsRecordDialog *self = g_object_new(GMS_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

    self->opener = opener;
    return self;
}

/* A stray Escape must not end a long run. */
static gboolean gms_record_dialog_close_request(GtkWindow *window)
{
    return is_running(GMS_RECORD_DIALOG(window)) ||
           GTK_WINDOW_CLASS(gms_record_dialog_parent_class)->close_request(window);
}

static void gms_record_dialog_dispose(GObject *object)
{
    drop_run(GMS_RECORD_DIALOG(object));
    G_OBJECT_CLASS(gms_record_dialog_parent_class)->dispose(object);
}

static void gms_record_dialog_finalize(GObject *object)
{
    GmsRecordDialog *self = GMS_RECORD_DIALOG(object);

    gms_command_clear(&self->opened_command);
    g_free(self->opened_path);
    g_free(self->folder);
    G_OBJECT_CLASS(gms_record_dialog_parent_class)->finalize(object);
}

static void gms_record_dialog_class_init(GmsRecordDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_record_dialog_dispose;
    G_OBJECT_CLASS(class)->finalize = gms_record_dialog_finalize;
    GTK_WINDOW_CLASS(class)->close_request = gms_record_dialog_close_request;

    gtk_widget_class_install_action(widget_class, "record.start", NULL, start);
    gtk_widget_class_install_action(widget_class, "record.copy", NULL, copy_instruction);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/record-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, line);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, launcher);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, folder_label);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, status);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, clock);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, instruction);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, form);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, close);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, start);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, stop);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, open);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, progress);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, sandbox);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, light);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, lower);
    gtk_widget_class_bind_template_child(widget_class, GmsRecordDialog, output);
    gtk_widget_class_bind_template_callback(widget_class, update_controls);
    gtk_widget_class_bind_template_callback(widget_class, on_entered);
    gtk_widget_class_bind_template_callback(widget_class, choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, on_output_event);
    gtk_widget_class_bind_template_callback(widget_class, stop);
    gtk_widget_class_bind_template_callback(widget_class, open_recording);
}

static void gms_record_dialog_init(GmsRecordDialog *self)
{
    g_auto(GmsRecordCommand) command = gms_command_recall();

    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->output)), "changed",
                            G_CALLBACK(scroll_to_end), self, G_CONNECT_SWAPPED);
    fill_form(self, &command);
    if (is_sandboxed())
        gtk_stack_set_visible_child(self->lower, self->sandbox);
}
