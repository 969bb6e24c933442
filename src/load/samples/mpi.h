#pragma once

#include "model/samples/sample-source.h"

/* What the stacks of an MPI job tell. Ranks that wait for another spin, so all use about the same
 * processor time, and only their time outside MPI tells the slow one. */

/* If any stack passes through MPI, aligns the hosts' clocks, parts each series into work and
 * waiting, and finds the own code that each stack's work is blamed on. */
void gms_mpi_part_waiting(GmsProfile *profile);

/* Gives the profile's job the elapsed and MPI times of its ranks, unless a file told those. */
void gms_mpi_measure_ranks(GmsProfile *profile);
