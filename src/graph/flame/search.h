#pragma once

#include "graph/flame/flame.h"

/* For flame.c: marks the codes that match the flame's search, and adds up their time. A sample
 * counts once however many of its frames match, and also if they are too thin to be in the tree. */
void gms_flame_run_search(GmsFlame *flame);
