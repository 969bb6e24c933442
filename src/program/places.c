/* Where in the source a program's functions and addresses lie. */
#include "program/places.h"

#include "base/text.h"
#include "program/program-private.h"

void gms_program_prepare_places(GmsProgram *program, const guint32 *functions, guint32 count,
                                const GmsProgress *progress)
{
    g_autofree guint32 *missing = g_new(guint32, count);
    g_autofree guint64 *entries = g_new(guint64, count);
    guint32 n_missing = 0;

    pthread_mutex_lock(&program->places_lock);
    for (guint32 i = 0; i < count; i++) {
        const GmsPiece *entry = gms_program_function_entry(program, functions[i]);
        if (entry && !program->has_place[functions[i]]) {
            missing[n_missing] = functions[i];
            entries[n_missing++] = entry->start;
        }
    }
    pthread_mutex_unlock(&program->places_lock);

    g_autofree GmsPlace *places = g_new0(GmsPlace, n_missing);
    if (n_missing == 0 ||
        !gms_debug_find_openings(program->debug, entries, n_missing, places, progress))
        return;
    pthread_mutex_lock(&program->places_lock);
    for (guint32 i = 0; i < n_missing; i++) {
        program->places[missing[i]] = places[i];
        program->has_place[missing[i]] = TRUE;
    }
    pthread_mutex_unlock(&program->places_lock);
}

static gboolean get_known_place(GmsProgram *program, guint32 function, GmsPlace *place)
{
    pthread_mutex_lock(&program->places_lock);
    gboolean known = program->has_place[function];
    *place = program->places[function];
    pthread_mutex_unlock(&program->places_lock);
    return known;
}

GmsPlace gms_program_function_place(GmsProgram *program, guint32 function)
{
    GmsPlace place;

    if (!get_known_place(program, function, &place)) {
        gms_program_prepare_places(program, &function, 1, NULL);
        get_known_place(program, function, &place);
    }
    return place;
}

GmsFrames *gms_program_locate(GmsProgram *program, const guint64 *addresses, guint32 count,
                              const GmsProgress *progress)
{
    return gms_debug_locate(program->debug, addresses, count, progress);
}

void gms_frames_free(GmsFrames *frames)
{
    if (!frames)
        return;
    g_free(frames->first);
    g_free(frames->frames);
    g_free(frames);
}

char *gms_place_to_text(GmsPlace place)
{
    g_autofree char *name = place.file ? gms_text_file_name(place.file) : NULL;

    return name ? g_strdup_printf("%s:%u", name, place.line) : NULL;
}

GmsPlace gms_program_find_place(GmsProgram *program, guint64 address)
{
    return gms_debug_find_place(program->debug, address);
}
