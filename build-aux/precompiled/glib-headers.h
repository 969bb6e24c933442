/* Parsing these takes most of the time that a file needs to compile. */

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>
