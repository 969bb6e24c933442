#include "app/ranks/selection-strip.h"

#include <glib/gi18n.h>

#include "app/ranks/rank-bars.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/ranks/spread.h"
#include "model/ranks/times.h"

enum { MINIMUM, MEAN, MAXIMUM, DEVIATION, SLOWEST, IMBALANCE, SAVING, N_STATISTICS };

struct _GmsSelectionStrip {
    AdwBin parent_instance;

    GmsRankBars *bars;
    GtkGrid *grid;
    GtkLabel *formula, *values[N_STATISTICS];
};

G_DEFINE_FINAL_TYPE(GmsSelectionStrip, gms_selection_strip, ADW_TYPE_BIN)

double *gms_selection_cost(const GmsSpread *spread, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_NOTHING)
        return gms_ranks_cost(spread->amounts, spread->query.ranks);
    if (selection->kind == GMS_SELECTED_LINE)
        return gms_spread_line_cost(spread, selection->place);
    return gms_spread_function_cost(spread, selection->function);
}

static char *name_selection(const GmsProfile *profile, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_LINE && selection->place.file)
        return gms_place_to_text(selection->place);
    if (selection->kind == GMS_SELECTED_LINE)
        return g_strdup(_("Code without lines"));
    if (selection->kind == GMS_SELECTED_NOTHING || selection->function == GMS_NONE)
        return g_strdup(_("All functions"));
    return g_strdup(gms_profile_function_label(profile, selection->function));
}

static void show_stats(GmsSelectionStrip *self, const GmsTally *tally, GmsSpreadStats stats)
{
    g_autofree char *slowest =
        stats.slowest != GMS_NONE
            ? g_strdup_printf(_("Rank %u"), tally->profile->ranks[stats.slowest].number)
            : g_strdup("—");

    gtk_label_set_text(self->values[MINIMUM], gms_format_cost(tally->unit, stats.min).text);
    gtk_label_set_text(self->values[MEAN], gms_format_cost(tally->unit, stats.mean).text);
    gtk_label_set_text(self->values[MAXIMUM], gms_format_cost(tally->unit, stats.max).text);
    gtk_label_set_text(self->values[DEVIATION], gms_format_cost(tally->unit, stats.deviation).text);
    gtk_label_set_text(self->values[SLOWEST], slowest);
    gtk_label_set_text(self->values[IMBALANCE], gms_format_percent(stats.imbalance).text);
    gtk_label_set_text(self->values[SAVING], stats.uneven || stats.max <= 0
                                                 ? gms_format_cost(tally->unit, stats.saving).text
                                                 : _("Within noise"));
}

void gms_selection_strip_update(GmsSelectionStrip *self, const GmsSelection *selection)
{
    const GmsAnalysis *analysis = gms_rank_chart_get_axis(GMS_RANK_CHART(self->bars))->analysis;
    const GmsSpread *spread = analysis->spread;
    g_autofree char *name = name_selection(spread->profile, selection);
    double *cost = gms_selection_cost(spread, selection);

    show_stats(self, analysis->tally, gms_spread_describe(spread, cost));
    gms_rank_bars_clear(self->bars);
    gms_rank_bars_add(self->bars, name, GMS_NONE, 0, TRUE, cost);
}

void gms_selection_strip_set_axis(GmsSelectionStrip *self, GmsRankAxis *axis)
{
    gms_rank_chart_set_axis(GMS_RANK_CHART(self->bars), axis, FALSE);
}

static void gms_selection_strip_class_init(GmsSelectionStripClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    g_type_ensure(GMS_TYPE_RANK_BARS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-strip.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsSelectionStrip, bars);
    gtk_widget_class_bind_template_child(widget_class, GmsSelectionStrip, grid);
    gtk_widget_class_bind_template_child(widget_class, GmsSelectionStrip, formula);
}

static GtkLabel *attach_label(GtkGrid *grid, const char *text, const char *const *classes,
                              int column, int row)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "css-classes", classes, "xalign",
                                    0.0, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, NULL);

    gtk_grid_attach(grid, label, column, row, 1, 1);
    return GTK_LABEL(label);
}

static void gms_selection_strip_init(GmsSelectionStrip *self)
{
    static const char *const titles[N_STATISTICS] = {
        [MINIMUM] = N_("Minimum"),
        [MEAN] = N_("Mean"),
        [MAXIMUM] = N_("Maximum"),
        [DEVIATION] = N_("Deviation"),
        [SLOWEST] = N_("Slowest"),
        [IMBALANCE] = N_("Imbalance"),
        /* Translators: over the time that perfect balance between the ranks would save. */
        [SAVING] = N_("Balance saves"),
    };

    gtk_widget_init_template(GTK_WIDGET(self));
    for (int i = 0; i < N_STATISTICS; i++) {
        attach_label(self->grid, _(titles[i]), (const char *[]){"caption", "dim-label", NULL}, i,
                     0);
        self->values[i] = attach_label(self->grid, "", (const char *[]){"numeric", NULL}, i, 1);
    }
    gtk_label_set_text(self->formula, gms_spread_formula());
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->values[IMBALANCE]), gms_spread_formula());
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->values[SAVING]), gms_spread_formula());
}
