#pragma once

#include "program/program.h"

/* The piece whose call to callee returns into [low, high). NULL if no call is recognised there, or
 * if those of several functions fit equally well. */
const GmsPiece *gms_program_find_only_caller(GmsProgram *program, guint64 low, guint64 high,
                                             guint32 callee);
