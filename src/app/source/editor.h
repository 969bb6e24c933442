#pragma once

#include "app/session.h"

/* Finds place's file in a thread and opens it with the editor-command setting, or else with the
 * default application for plain text. Tells session if it cannot, and has it ask for another editor
 * if that is the cause. */
void gms_editor_open(GmsSession *session, GmsProfile *profile, GmsPlace place);

/* Splits command as a shell would, and only then puts path for %f, line for %l and % for %%. path
 * comes last if there is no %f. The program itself cannot come from the path. */
GStrv gms_editor_expand(const char *command, const char *path, guint32 line, GError **error);
