#pragma once

#include "model/inputs.h"

/* The executables in the folders around file, or its archive, nearest first, that are not among
 * inputs. */
GPtrArray *gms_nearby_programs(const GmsInput *file, const GmsInputs *inputs);
