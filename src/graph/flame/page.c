#include "graph/flame/page.h"

#include <glib/gi18n.h>

#include "graph/draw/notes.h"
#include "graph/draw/shapes.h"
#include "graph/flame/scene.h"
#include "graph/layout/describe.h"

/* The rows of a shallow graph grow until it is this high. */
#define LEAST_HEIGHT 200

static GmsShape *write_swatch(GmsNotes *notes, GmsColor color)
{
    GmsRect swatch = {notes->at.x + GMS_KEY_GAP, notes->at.y - 5, 20, 10};

    notes->at.x = swatch.x + swatch.width + 6;
    return gms_scene_add_box(notes->scene, swatch, 3, color, 0);
}

static gboolean has_inlined(const GmsFlame *flame)
{
    for (guint32 i = 0; i < flame->frames->len; i++)
        if (gms_flame_frame(flame, i)->inlined)
            return TRUE;
    return FALSE;
}

static void write_legend(GmsNotes *notes, const GmsFlame *flame)
{
    if (flame->tally->cost == 0) {
        gms_notes_write(notes, g_strdup(_("No time was sampled.")));
        return;
    }
    gms_notes_write_scale(notes, flame->diff ? gms_change_scale_color : gms_flame_own_color,
                          gms_scale_describe(flame->diff != NULL, FALSE));
    if (flame->has_libraries) {
        notes->at.x += GMS_KEY_GAP;
        /* Translators: stands beside a scale of colours, after "Self time". */
        gms_notes_write_scale(notes, gms_flame_library_color, _("In libraries"));
    }
    if (has_inlined(flame)) {
        write_swatch(notes, notes->scene->theme.line)->line_width = 1;
        gms_notes_write(notes, g_strdup(_("Inlined")));
    }
    if (flame->search) {
        write_swatch(notes, notes->scene->theme.cycle);
        gms_notes_write(notes, gms_flame_describe_search(flame));
    }
    gms_notes_new_line(notes);
    gms_notes_write(notes, gms_flame_describe_widths(flame));
}

gboolean gms_flame_export(GmsFlame *flame, const GmsFlamePage *page, const char *path,
                          GCancellable *cancellable, GError **error)
{
    G_GNUC_UNUSED g_auto(GmsPlainNumbers) plain = gms_plain_numbers_begin();
    g_autoptr(GmsFlameLayout) layout =
        gms_flame_layout_new(flame, page->zoomed, page->width, LEAST_HEIGHT);
    GmsRect graph = {0, 0, layout->width, layout->height};
    g_autoptr(GmsScene) scene = gms_flame_scene_new(layout, gms_theme(page->dark, FALSE), graph);

    /* The legend comes first, since the last rows of a deep graph are far down and nearly empty. */
    GmsRect legend = {0, -GMS_BLOCK_GAP - 2 * GMS_NOTES_LINE, 0, 2 * GMS_NOTES_LINE};
    GmsRect caption = {0, 0, 0, gms_caption_height(flame->diff)};
    caption.y = legend.y - caption.height;

    GmsNotes notes = gms_notes_begin(scene, GMS_ITEM_CAPTION, caption);
    gms_notes_write_caption(&notes, flame->tally, flame->diff);
    caption = gms_notes_end(&notes);
    notes = gms_notes_begin(scene, GMS_ITEM_LEGEND, legend);
    write_legend(&notes, flame);
    scene->bounds = gms_rect_union(graph, gms_rect_union(caption, gms_notes_end(&notes)));
    gms_scene_add_margins(scene);
    return gms_scene_export(scene, page->format, path, cancellable, error);
}
