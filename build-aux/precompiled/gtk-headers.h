/* Parsing these takes most of the time that a file of the window needs to compile. */

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>
