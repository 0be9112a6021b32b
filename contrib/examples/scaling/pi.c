/* Integrates 4 / (1 + x^2) from 0 to 1 in as many million steps as its argument says, shared among the ranks.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
  MPI_Init(&count, &words);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const long steps = 1000000 * (count > 1 ? strtol(words[1], NULL, 10) : 1000);
  double part = 0;
  for (long step = rank; step < steps; step += ranks) {
    const double x = ((double)step + 0.5) / (double)steps;
    part += 4 / (1 + (x * x));
  }
  double sum = 0;
  MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%.6f from %d ranks\n", sum / (double)steps, ranks);
  return MPI_Finalize();
}
