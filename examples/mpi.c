// One rank fails a check. Its report names the host and the rank, and the handler ends the whole
// job, so that no other rank waits for it for ever.
//
//   mpicc mpi.c -lcurand && mpirun -n 4 ./a.out
#include <cuvet.h>

#include <curand.h>
#include <mpi.h>
#include <stdio.h>

static void end_job(const cuvet_failure *failure, void *user) {
  (void)user;
  cuvet_print(failure);
  if (!failure->fatal) return;
  fflush(stdout);
  MPI_Abort(MPI_COMM_WORLD, 3);
}

// MPI's statuses are plain integers, and zero is success.
#define CHECK_MPI(call) CUVET_CHECK(CUVET_AS(CUVET_UNTYPED, call))

int main(int argc, char **argv) {
  int rank;
  CHECK_MPI(MPI_Init(&argc, &argv));
  CHECK_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  cuvet_set_handler(end_job, NULL);

  curandGenerator_t generator;
  float noise[4], total;
  const size_t count = rank == 2 ? 3 : 4; // the bug: normals come in pairs
  CUVET_CHECK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  CUVET_CHECK(curandGenerateNormal(generator, noise, count, 0, 1));
  CHECK_MPI(MPI_Allreduce(noise, &total, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD));
  printf("rank %d is done\n", rank);
  CHECK_MPI(MPI_Finalize());
}
