#include "app/opening/siblings.h"

#include "app/paths.h"
#include "base/text.h"

#define DIGITS "0123456789"

static gboolean differ_only_in_numbers(const char *a, const char *b)
{
    while (*a && (*a == *b || (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)))) {
        gboolean number = g_ascii_isdigit(*a);

        a += number ? strspn(a, DIGITS) : 1;
        b += number ? strspn(b, DIGITS) : 1;
    }
    return !*a && !*b;
}

guint gms_siblings_count(const GmsProfile *profile)
{
    const GmsInput *input = profile->n_ranks == 1 ? profile->ranks[0].input : NULL;

    if (!input || !input->named || gms_path_is_unpacked(input->path, profile->inputs))
        return 0;

    GmsKind kind = gms_path_kind(input->path);
    if (profile->inputs->files[kind]->len > 1)
        return 0;

    const char *own = gms_path_tail(input->path);
    g_autofree char *folder = g_path_get_dirname(input->path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    guint count = 0;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_str_equal(name, own) || !differ_only_in_numbers(name, own))
            continue;

        /* There may be thousands, so the first that is a profile vouches for the rest. */
        g_autofree char *path = g_build_filename(folder, name, NULL);
        count += count > 0 || gms_path_kind(path) == kind;
    }
    return count;
}
