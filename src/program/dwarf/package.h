#pragma once

#include "program/dwarf/file.h"

/* One unit of a .dwp file, as if it had a .dwo file of its own. NULL if it is not there. */
GmsDwarfFile *gms_package_find(GmsDwarfFile *package, const Dwarf_Sig8 *id);
