#include "app/window/code-switch.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/own/own-code.h"

#define MOST_PATHS 7
#define LONGEST_PATH 44

struct _GmsCodeSwitch {
    GmsView parent_instance;

    GtkToggleButton *toggle;
    GtkMenuButton *more;
};

G_DEFINE_FINAL_TYPE(GmsCodeSwitch, gms_code_switch, GMS_TYPE_VIEW)

static void choose(GmsCodeSwitch *self, GmsCodeChoice code)
{
    GmsSession *session = gms_view_get_session(self);
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));

    scope->code = code;
    gms_session_set_scope(session, scope);
}

static void on_clicked(GmsCodeSwitch *self)
{
    choose(self, gtk_toggle_button_get_active(self->toggle) ? GMS_CODE_OWN : GMS_CODE_ALL);
}

static void add_rule(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const char *rule = g_variant_get_string(parameter, NULL);
    g_auto(GStrv) known = g_settings_get_strv(gms_settings_get(), "code-rules");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    /* Earlier rules for parts of the same path would win over the new one. */
    for (char **other = known; *other; other++)
        if (**other && !gms_code_rule_covers(rule, *other + 1))
            g_strv_builder_add(builder, *other);
    g_strv_builder_add(builder, rule);

    g_auto(GStrv) rules = g_strv_builder_end(builder);
    g_settings_set_strv(gms_settings_get(), "code-rules", (const char *const *)rules);
    choose(GMS_CODE_SWITCH(widget), GMS_CODE_OWN);
}

static void forget_rules(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_settings_reset(gms_settings_get(), "code-rules");
    on_clicked(GMS_CODE_SWITCH(widget));
}

static void add_path(GMenu *section, char kind, const char *path)
{
    g_autofree char *clean = gms_text_clean(path), *rule = g_strdup_printf("%c%s", kind, path);
    glong excess = g_utf8_strlen(clean, -1) - LONGEST_PATH;
    g_autoptr(GString) label = g_string_new(excess > 0 ? "…" : "");

    /* Settings hold only UTF-8. */
    if (!g_utf8_validate(path, -1, NULL))
        return;
    g_string_append(label, g_utf8_offset_to_pointer(clean, MAX(excess, 0)));
    g_string_replace(label, "_", "__", 0);

    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, "code.add-rule", "s", rule);
    g_menu_append_item(section, item);
}

static void add_selected_paths(GMenu *menu, const GmsProfile *profile,
                               const GmsSelection *selection, const char *const *rules)
{
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, rules);
    gboolean is_own = gms_own_code_has_place(own, selection->function, selection->place);
    char kind = is_own ? GMS_RULE_LIBRARY : GMS_RULE_OWN;
    const GmsModule *module = gms_profile_module_of(profile, selection->function, NULL);
    g_autofree char *path = g_strdup(selection->place.file);
    g_autoptr(GMenu) section = g_menu_new();

    for (guint i = 0; path && *path && i < MOST_PATHS; i++) {
        char *tail = (char *)gms_path_tail(path);

        add_path(section, kind, path);
        tail[tail > path ? -1 : 0] = '\0';
    }
    if (module != profile->modules || !path)
        add_path(section, kind, gms_program_get_info(module->program)->name);
    g_menu_append_section(menu, is_own ? _("Count as a Library") : _("Count as My Code"),
                          G_MENU_MODEL(section));
}

static void make_menu(GtkMenuButton *button, gpointer self)
{
    GmsSession *session = gms_view_get_session(self);
    const GmsSelection *selection = gms_session_get_selection(session);
    g_auto(GStrv) rules = g_settings_get_strv(gms_settings_get(), "code-rules");
    g_autoptr(GMenu) menu = g_menu_new(), last = g_menu_new();

    if (selection->function != GMS_NONE)
        add_selected_paths(menu, gms_session_get_analysis(session)->scope->profile, selection,
                           (const char *const *)rules);
    /* Translators: undoes every "Count as a Library" and "Count as My Code". */
    g_menu_append(last, _("_Forget What Was Moved"), "code.forget-rules");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(last));
    gtk_widget_action_set_enabled(self, "code.forget-rules", rules[0] != NULL);
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsCodeSwitch *self = GMS_CODE_SWITCH(view);

    gtk_toggle_button_set_active(self->toggle, analysis->scope->code == GMS_CODE_OWN);
    gtk_widget_set_visible(adw_bin_get_child(ADW_BIN(self)), analysis->scope->profile->n_ranks > 0);
}

static void gms_code_switch_class_init(GmsCodeSwitchClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    gtk_widget_class_install_action(widget_class, "code.add-rule", "s", add_rule);
    gtk_widget_class_install_action(widget_class, "code.forget-rules", NULL, forget_rules);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/code-switch.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsCodeSwitch, toggle);
    gtk_widget_class_bind_template_child(widget_class, GmsCodeSwitch, more);
    gtk_widget_class_bind_template_callback(widget_class, on_clicked);
}

static void gms_code_switch_init(GmsCodeSwitch *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_create_popup_func(self->more, make_menu, self, NULL);
}
