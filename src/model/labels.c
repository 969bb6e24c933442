#include "model/labels.h"

#include <string.h>

#include "base/text.h"
#include "model/profile-private.h"

#define LONGEST_REMARK 24
#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

struct _GmsLabels {
    pthread_mutex_t preparing, reading;
    guint8 *is_prepared;   /* by function */
    GHashTable *first;     /* a short name to one more than the first function with it */
    GHashTable *namesakes; /* a short name that several have to a GArray of them */
    GHashTable *labels;    /* function to its interned label, where that has a remark */
};

GmsLabels *gms_labels_new(void)
{
    GmsLabels *labels = g_new0(GmsLabels, 1);

    pthread_mutex_init(&labels->preparing, NULL);
    pthread_mutex_init(&labels->reading, NULL);
    labels->first = g_hash_table_new(g_str_hash, g_str_equal);
    labels->namesakes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    labels->labels = g_hash_table_new(NULL, NULL);
    return labels;
}

void gms_labels_free(GmsLabels *labels)
{
    pthread_mutex_destroy(&labels->preparing);
    pthread_mutex_destroy(&labels->reading);
    g_free(labels->is_prepared);
    g_hash_table_unref(labels->first);
    g_hash_table_unref(labels->namesakes);
    g_hash_table_unref(labels->labels);
    g_free(labels);
}

static void add_word(GPtrArray *words, GHashTable *seen, char *word)
{
    if (word && !g_hash_table_contains(seen, word)) {
        g_hash_table_add(seen, word);
        g_ptr_array_add(words, word);
    } else {
        g_free(word);
    }
}

/* The words that could tell a function apart, best first and each once. Namespaces are no use. */
static GPtrArray *list_words(const GmsProfile *profile, guint32 function)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name = gms_profile_function_name(profile, function);
    const char *file = gms_profile_function_place(profile, function).file;
    const GmsModule *module = gms_profile_module_of(profile, function, NULL);

    for (const char *at = name; *(at += strcspn(at, WORD_CHARACTERS));) {
        gsize length = strspn(at, WORD_CHARACTERS);

        if (at[length] != ':' && !g_ascii_isdigit(*at))
            add_word(words, seen, g_strndup(at, MIN(length, LONGEST_REMARK)));
        at += length;
    }
    add_word(words, seen, file ? gms_text_file_name(file) : NULL);
    add_word(words, seen, g_strdup(gms_program_get_info(module->program)->name));
    return words;
}

static guint count_in(GHashTable *counts, const char *word)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));
}

static guint count_up(GHashTable *counts, const char *word)
{
    guint count = count_in(counts, word) + 1;

    g_hash_table_insert(counts, (gpointer)word, GUINT_TO_POINTER(count));
    return count;
}

/* "" if all of its words are in all of the names. */
static const char *find_rarest(const GPtrArray *words, GHashTable *counts, guint n_names)
{
    const char *rarest = "";

    for (guint i = 0; i < words->len; i++) {
        if (count_in(counts, words->pdata[i]) < n_names) {
            rarest = words->pdata[i];
            n_names = count_in(counts, rarest);
        }
    }
    return rarest;
}

static void label_namesakes(const GmsProfile *profile, const char *name, const GArray *functions)
{
    GmsLabels *labels = gms_profile_get_whole(profile)->priv->labels;
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) numbered = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree const char **remarks = g_new(const char *, functions->len);

    for (guint i = 0; i < functions->len; i++) {
        GPtrArray *words = list_words(profile, g_array_index(functions, guint32, i));

        g_ptr_array_add(lists, words);
        for (guint k = 0; k < words->len; k++)
            count_up(counts, words->pdata[k]);
    }
    for (guint i = 0; i < functions->len; i++)
        count_up(chosen, remarks[i] = find_rarest(lists->pdata[i], counts, functions->len));
    for (guint i = 0; i < functions->len; i++) {
        const char *remark = remarks[i];
        g_autofree char *label =
            count_in(chosen, remark) > 1
                ? g_strdup_printf("%s (%s%s%u)", name, remark, *remark ? " " : "",
                                  count_up(numbered, remark))
            : *remark ? g_strdup_printf("%s (%s)", name, remark)
                      : g_strdup(name);
        const char *interned = gms_text_intern(label);

        pthread_mutex_lock(&labels->reading);
        g_hash_table_insert(labels->labels, GUINT_TO_POINTER(g_array_index(functions, guint32, i)),
                            (gpointer)interned);
        pthread_mutex_unlock(&labels->reading);
    }
}

/* Returns whether the name was known already. */
static gboolean add_function(GmsLabels *labels, const char *name, guint32 function)
{
    guint32 first = count_in(labels->first, name);
    GArray *namesakes = g_hash_table_lookup(labels->namesakes, name);

    if (first-- == 0) {
        g_hash_table_insert(labels->first, (gpointer)name, GUINT_TO_POINTER(function + 1));
        return FALSE;
    }
    if (!namesakes) {
        namesakes = g_array_new(FALSE, FALSE, sizeof(guint32));
        g_array_append_val(namesakes, first);
        g_hash_table_insert(labels->namesakes, (gpointer)name, namesakes);
    }
    g_array_append_val(namesakes, function);
    return TRUE;
}

void gms_profile_prepare_labels(const GmsProfile *profile, const guint32 *functions, guint32 count)
{
    GmsLabels *labels = gms_profile_get_whole(profile)->priv->labels;
    g_autoptr(GHashTable) grown = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter iterator;
    gpointer name;

    pthread_mutex_lock(&labels->preparing);
    if (!labels->is_prepared)
        labels->is_prepared = g_new0(guint8, profile->n_functions);
    for (guint32 i = 0; i < count; i++) {
        const char *short_name = gms_profile_function_short_name(profile, functions[i]);

        if (!labels->is_prepared[functions[i]] && add_function(labels, short_name, functions[i]))
            g_hash_table_add(grown, (gpointer)short_name);
        labels->is_prepared[functions[i]] = TRUE;
    }
    for (g_hash_table_iter_init(&iterator, grown); g_hash_table_iter_next(&iterator, &name, NULL);)
        label_namesakes(profile, name, g_hash_table_lookup(labels->namesakes, name));
    pthread_mutex_unlock(&labels->preparing);
}

const char *gms_profile_function_label(const GmsProfile *profile, guint32 function)
{
    GmsLabels *labels = gms_profile_get_whole(profile)->priv->labels;

    pthread_mutex_lock(&labels->reading);
    const char *label = g_hash_table_lookup(labels->labels, GUINT_TO_POINTER(function));
    pthread_mutex_unlock(&labels->reading);
    return label ? label : gms_profile_function_short_name(profile, function);
}

char *gms_profile_function_remark(const GmsProfile *profile, guint32 function)
{
    const char *rest = gms_profile_function_label(profile, function) +
                       strlen(gms_profile_function_short_name(profile, function));

    return *rest ? g_strndup(rest + strlen(" ("), strlen(rest) - strlen(" ()")) : NULL;
}
