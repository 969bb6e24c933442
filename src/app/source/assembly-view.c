#include "app/source/assembly-view.h"

#include <glib/gi18n.h>

#include "app/source/pages.h"
#include "model/labels.h"
#include "program/named.h"

#define LONGEST_TITLE 28

struct _GmsAssemblyView {
    GmsCodePane parent_instance;

    GmsCodeNotice *problem;
    guint32 function;
};

G_DEFINE_FINAL_TYPE(GmsAssemblyView, gms_assembly_view, GMS_TYPE_CODE_PANE)

static void choose_page(GmsCodePane *pane, const GmsSelection *selection)
{
    GmsAssemblyView *self = GMS_ASSEMBLY_VIEW(pane);
    const GmsProfile *profile = gms_view_get_analysis(pane)->scope->profile;

    self->function = selection->kind == GMS_SELECTED_ARC ? selection->caller : selection->function;
    if (self->function == GMS_NONE)
        gms_code_pane_show_status(pane, _("Nothing Selected"),
                                  _("Select a function to see its instructions."));
    else if (gms_program_is_named(gms_profile_module_of(profile, self->function, NULL)->program))
        gms_code_pane_show_status(pane, _("No Instructions"),
                                  _("The profile has only the name of this code."));
    else
        gms_code_pane_show(pane, (GmsPageKey){.function = self->function});
}

static GmsCodePage *make_page(GmsAnalysis *analysis, const char *const *maps, const GmsPageKey *key)
{
    return gms_assembly_page_new(analysis, maps, key->function);
}

static guint32 find_call(const GmsCodePage *page, const GmsSelection *arc)
{
    guint32 found = GMS_NONE;

    for (guint i = 0; i < page->notes->len; i++) {
        const GmsNote *note = gms_page_note(page, i);

        if (note->leads && g_array_index(note->leads, GmsLead, 0).function == arc->function &&
            (found == GMS_NONE || note->place.line == arc->place.line))
            found = note->row;
    }
    return found;
}

static guint32 find_row(GmsCodePane *pane, const GmsCodePage *page, const GmsSelection *selection)
{
    guint32 row = selection->kind == GMS_SELECTED_ARC ? find_call(page, selection) : GMS_NONE;

    if (row == GMS_NONE)
        row = gms_page_find_place(page, selection->place);
    return row != GMS_NONE ? row : gms_page_find_hottest(page);
}

static void page_shown(GmsCodePane *pane, const GmsCodePage *page)
{
    const GmsProfile *profile = page->tally->profile;
    guint32 function = GMS_ASSEMBLY_VIEW(pane)->function;

    if (page->n_rows == 0) {
        gms_code_pane_show_status(
            pane, _("No Instructions"),
            page->problem ? page->problem : _("The executable has no code for this function."));
        return;
    }

    g_autofree char *title =
        gms_fit_name_in_chars(gms_profile_function_label(profile, function), LONGEST_TITLE);
    gms_code_pane_set_title(pane, title, gms_profile_function_name(profile, function));
    gms_code_notice_set_text(GMS_ASSEMBLY_VIEW(pane)->problem, page->problem);
}

static void gms_assembly_view_class_init(GmsAssemblyViewClass *class)
{
    GmsCodePaneClass *pane_class = GMS_CODE_PANE_CLASS(class);

    pane_class->choose_page = choose_page;
    pane_class->make_page = make_page;
    pane_class->page_shown = page_shown;
    pane_class->find_row = find_row;
}

static void gms_assembly_view_init(GmsAssemblyView *self)
{
    self->problem =
        gms_code_pane_add_notice(GMS_CODE_PANE(self), "dialog-information-symbolic", NULL);
}
