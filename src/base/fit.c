#include "base/fit.h"

#include <string.h>

/* No box is wide enough for more, so longer text need not be measured. */
#define LONGEST_BYTES 200
/* A name this short, such as run, get or apply, says little without its class. */
#define LONGEST_VAGUE_NAME 6
/* Fewer characters of a word would not be recognised. */
#define FEWEST_KEPT 8

typedef struct {
    double width;
    GmsMeasureFunc measure;
    gpointer data;
    const char *remark; /* goes after every text */
} Room;

/* The parts joined, or NULL if they do not fit. */
static char *join_if_fits(const Room *room, const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, room->remark, NULL);

    return strlen(text) <= LONGEST_BYTES && room->measure(text, room->data) <= room->width
               ? g_steal_pointer(&text)
               : NULL;
}

/* As much of word as fits before end, or NULL if that is fewer characters than fewest. */
static char *cut(const Room *room, const char *word, const char *end, glong fewest)
{
    g_autofree char *tail = g_strconcat("…", end, NULL);
    glong kept = fewest - 1, too_many = MIN(g_utf8_strlen(word, -1), LONGEST_BYTES);
    char *best = NULL;

    while (kept + 1 < too_many) {
        glong middle = (kept + too_many) / 2;
        g_autofree char *part = g_utf8_substring(word, 0, middle);
        char *text = join_if_fits(room, part, tail);

        *(text ? &kept : &too_many) = middle;
        if (text) {
            g_free(best);
            best = text;
        }
    }
    return best;
}

static gboolean is_vague(const char *method)
{
    return strlen(method) <= LONGEST_VAGUE_NAME || g_str_has_prefix(method, "operator") ||
           g_str_has_prefix(method, "{lambda");
}

/* name has no marks and at most one scope. */
static char *fit_class_and_method(const Room *room, const char *name)
{
    const char *scope = strstr(name, "::");
    const char *method = scope && scope[2] ? scope + 2 : name;
    char *text = join_if_fits(room, name, "");

    if (!text && method != name && is_vague(method)) {
        g_autofree char *class = g_strndup(name, scope - name);

        if (strlen(method) <= LONGEST_VAGUE_NAME)
            text = cut(room, class, scope, FEWEST_KEPT);
        method = name;
    }
    if (!text)
        text = join_if_fits(room, method, "");
    return text ? text : cut(room, method, "", *room->remark ? FEWEST_KEPT : 0);
}

static char *fit_without_marks(const Room *room, const char *marked)
{
    g_autoptr(GString) bare = g_string_new(marked);

    g_string_replace(bare, "<…>", "", 0);
    g_string_replace(bare, "}::operator()", "}", 0);

    const char *name = bare->str, *scope = strstr(name, "::");
    char *text = join_if_fits(room, name, "");
    for (const char *next; !text && scope && (next = strstr(scope + 2, "::")); scope = next) {
        name = scope + 2;
        if (strlen(name) < LONGEST_BYTES && strstr(next + 2, "::"))
            text = join_if_fits(room, "…", scope);
        else if (strlen(name) < LONGEST_BYTES)
            text = join_if_fits(room, "", name);
    }
    return text ? text : fit_class_and_method(room, name);
}

char *gms_fit_name(const char *name, double width, GmsMeasureFunc measure, gpointer data)
{
    Room room = {width, measure, data, ""};
    char *text = join_if_fits(&room, name, "");
    const char *remark = g_str_has_suffix(name, ")") ? g_strrstr(name, " (") : NULL;
    g_autofree char *plain = remark ? g_strndup(name, remark - name) : g_strdup(name);

    if (!text && remark)
        text = fit_without_marks(&(Room){width, measure, data, remark}, plain);
    if (!text)
        text = fit_without_marks(&room, plain);
    return text ? text : g_strdup("…");
}
