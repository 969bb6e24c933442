#include "program/names/suffix.h"

#include <string.h>

typedef struct {
    const char *text; /* a final * stands for any ending */
    GmsSuffixRole role;
} Word;

static const Word words[] = {
    {"lto_priv", GMS_SUFFIX_WHOLE},    {"llvm", GMS_SUFFIX_WHOLE},
    {"__uniq", GMS_SUFFIX_WHOLE},      {"isra", GMS_SUFFIX_COPY},
    {"constprop", GMS_SUFFIX_COPY},    {"clone", GMS_SUFFIX_COPY},
    {"localalias", GMS_SUFFIX_COPY},   {"specialized", GMS_SUFFIX_COPY},
    {"argprom", GMS_SUFFIX_COPY},      {"argelim", GMS_SUFFIX_COPY},
    {"simdclone", GMS_SUFFIX_COPY},    {"default", GMS_SUFFIX_COPY},
    {"arch_*", GMS_SUFFIX_COPY},       {"avx*", GMS_SUFFIX_COPY},
    {"sse*", GMS_SUFFIX_COPY},         {"fma", GMS_SUFFIX_COPY},
    {"part", GMS_SUFFIX_PART},         {"resolver", GMS_SUFFIX_PART},
    {"_omp_cpyfn", GMS_SUFFIX_OPENMP}, {"_omp_fn", GMS_SUFFIX_OPENMP},
    {"_loopfn", GMS_SUFFIX_OPENMP},    {"omp_*", GMS_SUFFIX_OPENMP},
    {"_debug__", GMS_SUFFIX_OPENMP},   {"extracted", GMS_SUFFIX_OPENMP},
    {"cold", GMS_SUFFIX_COLD},         {"__part", GMS_SUFFIX_COLD},
    {"eh", GMS_SUFFIX_COLD},
};

static const Word *find_word(const char *text, gsize length)
{
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize fixed = strcspn(words[i].text, "*");
        if ((words[i].text[fixed] ? length >= fixed : length == fixed) &&
            memcmp(text, words[i].text, fixed) == 0)
            return &words[i];
    }
    return NULL;
}

GmsSuffix gms_suffix_parse(const char *symbol)
{
    gsize at = strcspn(symbol, ".");
    GmsSuffix suffix = gms_suffix_none(at);

    while (symbol[at]) {
        const char *text = symbol + at + 1;
        gsize length = strcspn(text, "."), end = at + 1 + length;
        gboolean is_number = strspn(text, "0123456789") == length;
        const Word *word = is_number ? NULL : find_word(text, length);

        if (!word && !is_number) {
            /* The dot is part of the name, as in Go and in Fortran's submodules. */
            suffix = gms_suffix_none(end);
        } else if (word && word->role != GMS_SUFFIX_WHOLE) {
            suffix.parent = at;
            suffix.role = MAX(suffix.role, word->role);
            suffix.is_openmp |= word->role == GMS_SUFFIX_OPENMP;
        } else if (suffix.role == GMS_SUFFIX_WHOLE) {
            suffix.stem = suffix.parent = end;
        }
        at = end;
    }
    return suffix.base > 0 || suffix.is_openmp ? suffix : gms_suffix_none(at);
}
