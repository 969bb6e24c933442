#include "app/source/source-view.h"

#include <glib/gi18n.h>

#include "app/source/editor.h"
#include "app/source/pages.h"
#include "app/widgets/chooser.h"
#include "model/code/sources.h"
#include "program/download.h"
#include "program/named.h"

#define MOST_MAPS 100

struct _GmsSourceView {
    GmsCodePane parent_instance;

    GtkToggleButton *side_by_side;
    gboolean is_wide;
    GmsCodeNotice *edited, *missing, *newer;
    GtkWidget *download_debug, *download_source;
};

G_DEFINE_FINAL_TYPE(GmsSourceView, gms_source_view, GMS_TYPE_CODE_PANE)

static void explain_absence(GmsCodePane *pane, const GmsModule *module, guint32 function)
{
    const GmsProfile *profile = gms_view_get_analysis(pane)->scope->profile;
    const GmsProgramInfo *info = gms_program_get_info(module->program);
    g_autofree char *description = NULL;

    if (gms_program_is_named(module->program)) {
        gms_code_pane_show_status(
            pane, _("No Source"),
            _("The profile has only the name of this code, as for the kernel, folded stacks, and a "
              "program or library that was not found."));
    } else if (!info->has_lines) {
        description = g_strdup_printf(
            /* Translators: %s is the name of an executable or a library. */
            _("Compile %s with -g and profile it again to see the time of each line. If it has a "
              "separate debug file, open that together with the profile."),
            info->name);
        gms_code_pane_show_status(pane, _("No Debug Information"), description);
    } else if (function == GMS_NONE) {
        gms_code_pane_show_status(pane, _("Nothing Selected"),
                                  _("Select a function, a line or a call to see its source."));
    } else {
        description = g_strdup_printf(
            /* Translators: %s is a function's name. */
            _("%s has no line information. It comes from a library, from the linker, or from a "
              "file that was compiled without -g."),
            gms_profile_function_short_name(profile, function));
        gms_code_pane_show_status(pane, _("No Source"), description);
    }
}

static void choose_page(GmsCodePane *pane, const GmsSelection *selection)
{
    GmsSourceView *self = GMS_SOURCE_VIEW(pane);
    const GmsProfile *profile = gms_view_get_analysis(pane)->scope->profile;
    guint32 function =
        selection->kind == GMS_SELECTED_ARC ? selection->caller : selection->function;
    const GmsModule *module =
        function == GMS_NONE ? profile->modules : gms_profile_module_of(profile, function, NULL);
    gboolean can_download =
        !profile->options->debuginfod && gms_program_can_download(module->program);

    gtk_widget_set_visible(self->download_source, can_download);
    gtk_widget_set_visible(self->download_debug,
                           can_download && !gms_program_get_info(module->program)->has_lines);
    if (selection->kind == GMS_SELECTED_NOTHING || !selection->place.file)
        explain_absence(pane, module, function);
    else
        gms_code_pane_show(
            pane, (GmsPageKey){.file = selection->place.file,
                               .side_by_side = gtk_toggle_button_get_active(self->side_by_side)});
}

static GmsCodePage *make_page(GmsAnalysis *analysis, const char *const *maps, const GmsPageKey *key)
{
    return gms_source_page_new(analysis, maps, key->file, key->side_by_side);
}

static guint32 find_row(GmsCodePane *pane, const GmsCodePage *page, const GmsSelection *selection)
{
    return gms_page_find_place(page, selection->place);
}

void gms_source_view_locate(GmsSourceView *self, const char *found)
{
    const GmsCodePage *page = gms_code_pane_get_page(GMS_CODE_PANE(self));

    if (!page)
        return;

    g_autofree char *map = gms_source_learn_map(page->file, found);
    if (!g_utf8_validate(map, -1, NULL)) {
        gms_session_tell(gms_view_get_session(self),
                         _("This folder cannot be remembered, since its name is not valid UTF-8."));
        return;
    }

    g_auto(GStrv) known = g_settings_get_strv(gms_settings_get(), "source-maps");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, map);
    for (guint i = 0; known[i] && i + 1 < MOST_MAPS; i++)
        if (!g_str_equal(known[i], map))
            g_strv_builder_add(builder, known[i]);

    g_auto(GStrv) maps = g_strv_builder_end(builder);
    g_settings_set_strv(gms_settings_get(), "source-maps", (const char *const *)maps);
}

static void on_located(GtkFileChooser *chooser, const char *const *paths, gpointer self)
{
    gms_source_view_locate(self, paths[0]);
}

static void on_locate_clicked(GmsSourceView *self)
{
    const GmsCodePage *page = gms_code_pane_get_page(GMS_CODE_PANE(self));

    if (!page)
        return;

    g_autofree char *name = gms_text_file_name(page->file);
    /* Translators: the title of a file chooser; %s is a source file's name. */
    g_autofree char *title = g_strdup_printf(_("Locate %s"), name);
    gms_chooser_show(gms_chooser_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                                     GMS_CHOOSE_FILE, title, NULL, on_located, self, NULL));
}

static const char *tell_edit(const GmsCodePage *page)
{
    if (page->edit == GMS_EDIT_TEXT_GONE)
        return _("The earlier text is gone, so lines of changed functions are not compared.");
    if (page->aligned)
        return _("Edited: before is on the left, after on the right.");
    return page->edit == GMS_EDIT_KNOWN ? _("Edited: lines are followed to their new places.")
                                        : NULL;
}

/* Two texts need room. It is kept for the other files of a comparison, so that nothing jumps. */
static void update_width(GmsSourceView *self, const GmsCodePage *page)
{
    gboolean is_wide = page->aligned || (self->is_wide && page->analysis->diff &&
                                         gtk_toggle_button_get_active(self->side_by_side));

    if (is_wide != self->is_wide)
        gtk_widget_activate_action(GTK_WIDGET(self), "split.widen-end", "b", is_wide);
    self->is_wide = is_wide;
}

static void page_shown(GmsCodePane *pane, const GmsCodePage *page)
{
    GmsSourceView *self = GMS_SOURCE_VIEW(pane);
    g_autofree char *name = gms_text_file_name(page->file);
    g_autofree char *path = gms_text_clean(page->file);
    /* Translators: %s is a source file's path. */
    g_autofree char *missing = g_strdup_printf(_("%s was not found or cannot be read."), path);

    gms_code_pane_set_title(pane, name, path);
    update_width(self, page);
    gms_code_notice_set_text(self->edited, tell_edit(page));
    gtk_widget_set_visible(GTK_WIDGET(self->side_by_side), page->edit == GMS_EDIT_KNOWN);
    gms_code_notice_set_text(self->missing, page->problem ? missing : NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->missing), page->problem);
    gms_code_notice_set_text(
        self->newer, page->newer_than_program
                         ? _("This file is newer than the executable, so its lines may have moved.")
                         : NULL);
}

static void gms_source_view_request(GmsView *view, GmsRequest request)
{
    GmsSession *session = gms_view_get_session(view);

    if (request == GMS_REQUEST_OPEN_IN_EDITOR)
        gms_editor_open(session, gms_view_get_analysis(view)->scope->profile,
                        gms_session_get_selection(session)->place);
}

static void gms_source_view_class_init(GmsSourceViewClass *class)
{
    GmsCodePaneClass *pane_class = GMS_CODE_PANE_CLASS(class);

    GMS_VIEW_CLASS(class)->request = gms_source_view_request;
    pane_class->choose_page = choose_page;
    pane_class->make_page = make_page;
    pane_class->page_shown = page_shown;
    pane_class->find_row = find_row;
}

static GtkWidget *new_download_button(const char *label)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", "win.download", "visible",
                        FALSE, "tooltip-text",
                        _("Ask the debuginfod servers in DEBUGINFOD_URLS, over the network, for "
                          "the debug files and sources that this profile lacks"),
                        NULL);
}

static void gms_source_view_init(GmsSourceView *self)
{
    GmsCodePane *pane = GMS_CODE_PANE(self);
    GtkWidget *locate = gtk_button_new_with_label(_("Locate…"));
    GtkWidget *remedies = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);

    self->download_debug = new_download_button(_("Download Debug Information"));
    self->download_source = new_download_button(_("Download"));
    gtk_widget_add_css_class(self->download_debug, "pill");
    gms_code_pane_set_status_control(pane, self->download_debug);
    gtk_box_append(GTK_BOX(remedies), self->download_source);
    gtk_box_append(GTK_BOX(remedies), locate);
    g_signal_connect_swapped(locate, "clicked", G_CALLBACK(on_locate_clicked), self);
    self->side_by_side =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Side by Side"), "active", TRUE, NULL);
    g_signal_connect_swapped(self->side_by_side, "toggled", G_CALLBACK(gms_code_pane_refresh),
                             self);
    self->edited = gms_code_pane_add_notice(pane, "dialog-information-symbolic",
                                            GTK_WIDGET(self->side_by_side));
    self->missing = gms_code_pane_add_notice(pane, "dialog-warning-symbolic", remedies);
    self->newer = gms_code_pane_add_notice(pane, "dialog-warning-symbolic", NULL);
}
