#include "program/debug.h"

GmsDebug *gms_debug_new(const GmsObject *program, const GmsObject *source,
                        const GmsProgramOptions *options)
{
    return NULL;
}
void gms_debug_free(GmsDebug *debug)
{
}
gboolean gms_debug_has_lines(const GmsDebug *debug)
{
    return FALSE;
}
GmsFrames *gms_debug_locate(GmsDebug *debug, const guint64 *addresses, guint32 count,
                            const GmsProgress *progress)
{
    GmsFrames *frames = g_new(GmsFrames, 1);
    frames->first = g_new(guint32, count + 1);
    frames->frames = g_new0(GmsFrame, count);
    for (guint32 i = 0; i <= count; i++)
        frames->first[i] = i;
    return frames;
}
gboolean gms_debug_find_openings(GmsDebug *debug, const guint64 *entries, guint32 count,
                                 GmsPlace *places, const GmsProgress *progress)
{
    return TRUE;
}
GmsAnswer gms_debug_is_fortran(GmsDebug *debug, guint64 address)
{
    return GMS_UNKNOWN;
}
GmsAnswer gms_debug_is_optimised(GmsDebug *debug, guint64 address)
{
    return GMS_UNKNOWN;
}
GmsAnswer gms_debug_same_origin(GmsDebug *debug, guint64 a, guint64 b)
{
    return GMS_UNKNOWN;
}
const char *gms_debug_function_name(GmsDebug *debug, guint64 address)
{
    return NULL;
}
void gms_debug_list_files(GmsDebug *debug, GStrvBuilder *paths)
{
}
