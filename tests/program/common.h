#pragma once

#include "program/program.h"
#include "support/support.h"

/* Runs a shell command in a new folder, with $P for tests/programs, and returns the folder. */
char *build(const char *command);
GmsProgram *open_in(const char *folder, const char *name, const GmsProgramOptions *options);
/* relative is under tests/. */
GmsProgram *open_fixture(const char *relative);

/* These must find what they are asked for, which may have wildcards. */
const GmsPiece *find_piece(GmsProgram *program, const char *symbol);
guint32 find_function(GmsProgram *program, const char *symbol);

/* The symbols of a function's pieces, entry first, between spaces. */
char *list_symbols(GmsProgram *program, guint32 function);
/* A line for every byte of a function, with its offset and its frames. */
char *describe_frames(GmsProgram *program, const char *symbol);

void add_code_tests(void);
void add_damage_tests(void);
void add_debug_file_tests(void);
void add_function_tests(void);
void add_line_tests(void);
void add_loop_tests(void);
void add_name_tests(void);
void add_start_tests(void);
