#include "load/gmon/attribute.h"

#include <glib/gi18n.h>

#include "base/parallel.h"
#include "model/notice.h"
#include "program/call-sites.h"

#define SITES_PER_TASK 8192

typedef struct {
    GmsProfile *profile;
    const GmsKeyTable *keys;
    gint unknown_callers;
} Work;

static guint32 function_of(const GmsModule *module, const GmsPiece *piece)
{
    return module->first_function +
           (piece ? piece->function : gms_program_no_symbol_function(module->program));
}

/* Sets piece, to NULL for code without a symbol. Returns FALSE if the caller cannot be told. */
static gboolean find_caller(const GmsProfile *profile, const GmsCallSite *site,
                            const GmsPiece **piece)
{
    const GmsModule *module = &profile->modules[site->module];
    GmsProgram *program = module->program;

    /* The call's last byte is the one before the return address. */
    const GmsPiece *last =
        gms_program_piece_at(program, site->slack == 0 ? site->from : site->from + site->slack - 2);
    *piece = last;
    if (site->slack == 0 || (last && last->start < site->from))
        return TRUE;

    /* Whole functions fit into more slack than the C libraries have, so the nearest is no guide. */
    const GmsProgramInfo *info = gms_program_get_info(program);
    if (site->slack > 2 * info->pointer_size && info->has_symbols) {
        *piece = gms_program_find_only_caller(program, site->from, site->from + site->slack,
                                              site->callee - module->first_function);
        return *piece != NULL;
    }
    const GmsPiece *found = gms_program_piece_at(program, gms_site_find_return(profile, site) - 1);
    *piece = found ? found : last ? last : gms_program_piece_at(program, site->from);
    return TRUE;
}

static GmsCallKind classify(const GmsCallSite *site, const GmsPiece *from, const GmsPiece *to)
{
    if (to && to->flags & GMS_PIECE_OPENMP)
        return GMS_CALL_INTERNAL;
    if (site->caller != site->callee)
        return GMS_CALL_ARC;
    return from && from == to ? GMS_CALL_RECURSIVE : GMS_CALL_INTERNAL;
}

static void resolve_site(Work *work, GmsKey key, GmsCallSite *site)
{
    const GmsProfile *profile = work->profile;
    const GmsModule *module = &profile->modules[GMS_SITE_MODULE(key.third)];
    const GmsProgramInfo *info = gms_program_get_info(module->program);
    const GmsPiece *to = gms_program_piece_at(module->program, key.second);

    *site = (GmsCallSite){.from = key.first,
                          .to = key.second,
                          .caller = GMS_NONE,
                          .callee = function_of(module, to),
                          .arc = GMS_NONE,
                          .module = GMS_SITE_MODULE(key.third),
                          .slack = GMS_SITE_SLACK(key.third)};
    if (key.third & GMS_SITE_IS_BLOCK) {
        site->kind = GMS_CALL_BLOCK;
    } else if (!gms_program_info_has_code(info, site->to)) {
        site->kind = GMS_CALL_INTERNAL;
    } else if (site->from + site->slack <= info->code_start || site->from > info->code_end) {
        site->kind = GMS_CALL_OUTSIDE;
    } else {
        /* gprof -s replaces both addresses with entries, which no mcount could have recorded. */
        const GmsPiece *from =
            to && to->start == site->to ? gms_program_piece_at(module->program, site->from) : NULL;
        if (from && from->start == site->from)
            site->slack = 0;
        if (find_caller(profile, site, &from)) {
            site->caller = function_of(module, from);
            site->kind = classify(site, from, to);
        } else {
            site->kind = GMS_CALL_OUTSIDE;
            g_atomic_int_inc(&work->unknown_callers);
        }
    }
}

static void resolve_sites(guint task, guint worker, gpointer data)
{
    Work *work = data;
    guint32 end = MIN(work->profile->n_sites, (task + 1) * (guint64)SITES_PER_TASK);

    for (guint32 i = task * SITES_PER_TASK; i < end; i++)
        resolve_site(work, work->keys->keys[i], &work->profile->sites[i]);
}

void gms_attribute_calls(GmsProfile *profile, const GmsKeyTable *sites)
{
    Work work = {profile, sites, 0};

    profile->n_sites = sites->count;
    profile->sites = g_new(GmsCallSite, sites->count + 1);
    gms_parallel_for((sites->count + SITES_PER_TASK - 1) / SITES_PER_TASK, resolve_sites, &work);
    gms_profile_make_arcs(profile);
    if (work.unknown_callers > 0)
        gms_notices_add(
            profile->notices, "coarse-callers", GMS_NOTICE_WARNING,
            _("Compile with -falign-functions=64, or have the runtime round addresses less."),
            ngettext("The address of %d call site is too coarse to tell its function. Its calls "
                     "are counted, but have no caller.",
                     "The addresses of %d call sites are too coarse to tell their functions. Their "
                     "calls are counted, but have no caller.",
                     work.unknown_callers),
            work.unknown_callers);
}
