#pragma once

#include "model/profile.h"

/* What the settings keep of profiles that were opened. */

typedef struct {
    char *name;   /* of the program; these three are safe to show */
    char *folder; /* where its files lie */
    char *title;  /* the name, and the last part of the folder */
    gint64 opened;
    GStrv paths;
} GmsRecent;

/* Of GmsRecent, newest first. */
GPtrArray *gms_recents_list(void);
void gms_recents_add(const GmsProfile *profile);
/* An archive that profile was saved as. */
void gms_recents_add_archive(const GmsProfile *profile, const char *path);
void gms_recents_remove(const char *const *paths);

/* The executables that profiles in the folders of paths were opened with, newest first. */
GStrv gms_executables_recall(const char *const *paths);
void gms_executables_remember(const GmsProfile *profile);
