#pragma once

#include "program/program.h"

/* Twins are functions that compiled to the same code, of which the linker kept one copy (identical
 * code folding). */

/* The symbols of the piece's twins, NULL-terminated and mostly none. Mere aliases are left out. */
const char *const *gms_program_piece_twins(const GmsProgram *program, const GmsPiece *piece);
