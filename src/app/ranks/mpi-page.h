#pragma once

#include <adwaita.h>

#include "app/ranks/rank-axis.h"
#include "app/session.h"

/* Each rank's elapsed time as sampled, MPI and unseen, over the shown ranks' MPI routines. */
#define GMS_TYPE_MPI_PAGE (gms_mpi_page_get_type())
G_DECLARE_FINAL_TYPE(GmsMpiPage, gms_mpi_page, GMS, MPI_PAGE, AdwBin)

void gms_mpi_page_set_axis(GmsMpiPage *self, GmsRankAxis *axis);
/* Shows the axis's analysis, whose job must have MPI summaries. */
void gms_mpi_page_update(GmsMpiPage *self, GmsSession *session);
