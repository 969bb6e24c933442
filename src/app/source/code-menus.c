#include "app/source/code-menus.h"

#include <glib/gi18n.h>

#include "app/source/inlining.h"
#include "app/widgets/style.h"
#include "model/labels.h"

#define MOST_ITEMS 8
#define LONGEST_NAME 40

/* Menus neither ellipsize their labels nor show a lone underscore. */
static char *menu_text(const char *name)
{
    g_autofree char *fitted = gms_fit_name_in_chars(name, LONGEST_NAME);
    GString *text = g_string_new(fitted);

    g_string_replace(text, "_", "__", 0);
    return g_string_free(text, FALSE);
}

static void add_item(GMenu *menu, const char *label, const char *action, GVariant *target)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);

    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

static void add_section(GMenu *menu, const char *title, GMenu *section)
{
    if (g_menu_model_get_n_items(G_MENU_MODEL(section)) > 0)
        g_menu_append_section(menu, title, G_MENU_MODEL(section));
    g_object_unref(section);
}

static GMenu *list_leads(const GmsCodePage *page, const GmsNote *note)
{
    GMenu *section = g_menu_new();

    for (guint i = 0; note && note->leads && i < MIN(note->leads->len, 2 * MOST_ITEMS); i++) {
        const GmsLead *lead = &g_array_index(note->leads, GmsLead, i);
        g_autofree char *whole = gms_lead_name(page, lead);
        g_autofree char *name = menu_text(whole);
        g_autofree char *label =
            lead->cost > 0
                /* Translators: a function's name, and the time spent in it. */
                ? g_strdup_printf(_("Go to %s (%s)"), name,
                                  gms_format_cost(page->tally->unit, lead->cost).text)
                /* Translators: %s is a function's name. */
                : g_strdup_printf(_("Go to %s"), name);

        add_item(section, label, "code.follow", g_variant_new_uint32(i));
    }
    return section;
}

GMenuModel *gms_row_menu_new(const GmsCodePage *page, const GmsNote *note, gboolean only_leads)
{
    GMenu *menu = g_menu_new();

    add_section(menu, NULL, list_leads(page, note));
    if (!only_leads) {
        GMenu *section = g_menu_new();

        g_menu_append(section, _("_Copy"), "code.copy");
        g_menu_append(section, _("Open in _Editor"), "code.open-in-editor");
        g_menu_append(section, _("_Focus in Graph"), "win.focus-function");
        add_section(menu, NULL, section);
    }
    return G_MENU_MODEL(menu);
}

static void add_place(GMenu *menu, const char *label, GmsPlace place, guint32 function,
                      guint32 caller)
{
    add_item(menu, label, "code.go",
             g_variant_new("(^ayuuu)", place.file, place.line, function, caller));
}

static char *file_text(const char *path)
{
    g_autofree char *name = gms_text_file_name(path);

    return menu_text(name);
}

static GMenu *list_files(const GmsTally *tally, guint32 function)
{
    g_autoptr(GArray) files = gms_list_function_files(tally, function);
    GmsFunctionFile own = {gms_profile_function_place(tally->profile, function), 0};
    GMenu *section = g_menu_new();

    if (files->len == 0 && own.place.file)
        g_array_append_val(files, own);
    for (guint i = 0; i < MIN(files->len, MOST_ITEMS); i++) {
        const GmsFunctionFile *file = &g_array_index(files, GmsFunctionFile, i);
        g_autofree char *name = file_text(file->place.file);
        g_autofree char *label = g_strdup_printf(
            "%s · %s", name, gms_format_percent(gms_tally_share(tally, file->cost)).text);

        add_place(section, label, file->place, function, GMS_NONE);
    }
    return section;
}

static GMenu *list_callers(const GmsAnalysis *analysis, guint32 function)
{
    const GmsProfile *profile = analysis->scope->profile;
    g_autoptr(GArray) arcs = gms_tally_list_callers(analysis->tally, function);
    GMenu *section = g_menu_new();

    for (guint i = 0; i < MIN(arcs->len, MOST_ITEMS); i++) {
        guint32 caller = profile->arcs[g_array_index(arcs, guint32, i)].caller;
        const GmsCall *call = gms_calls_find_busiest(analysis->calls, caller, function);

        if (!call || !call->place.file)
            continue;

        g_autofree char *name = menu_text(gms_profile_function_label(profile, caller));
        g_autofree char *file = file_text(call->place.file);
        g_autofree char *label = g_strdup_printf("%s · %s:%u", name, file, call->place.line);
        add_place(section, label, call->place, function, caller);
    }
    return section;
}

GMenuModel *gms_files_menu_new(GmsSession *session)
{
    const GmsAnalysis *analysis = gms_session_get_analysis(session);
    guint32 function = gms_session_get_selection(session)->function;
    GMenu *menu = g_menu_new(), *last = g_menu_new();

    if (analysis && function != GMS_NONE) {
        add_section(menu, _("Time in Files"), list_files(analysis->tally, function));
        add_section(menu, _("Called From"), list_callers(analysis, function));
    }
    g_menu_append(last, _("Open in _Editor"), "code.open-in-editor");
    add_section(menu, NULL, last);
    return G_MENU_MODEL(menu);
}

void gms_files_menu_go(GmsSession *session, GVariant *target)
{
    guint32 n_functions = gms_session_get_analysis(session)->scope->profile->n_functions;
    guint32 function, caller;
    GmsPlace place;

    g_variant_get(target, "(^&ayuuu)", &place.file, &place.line, &function, &caller);
    place.file = g_intern_string(place.file);
    /* The profile may have been reloaded while the menu was open. */
    if (function >= n_functions || (caller != GMS_NONE && caller >= n_functions))
        return;
    if (caller == GMS_NONE)
        gms_session_select_line(session, place, function);
    else
        gms_session_select_arc(session, caller, function, &place);
}
