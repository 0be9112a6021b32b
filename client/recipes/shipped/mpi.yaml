# An MPI program, with a rank on each core. A site's copy would add `setup: module load openmpi`.
kind: parallel
compile: |
  case $1 in *.c) compiler=mpicc ;; *.[fF]*) compiler=mpifort ;; *) compiler=mpicxx ;; esac
  "$compiler" -O2 -o program "$@" -lm
launch: OMP_NUM_THREADS=1 mpirun --bind-to none -n "$WEFT_TOTAL_CORES"
env:
  # Open MPI counts a core's threads as one slot, whereas Slurm and weft count each thread.
  OMPI_MCA_rmaps_base_oversubscribe: 1
  PRTE_MCA_rmaps_default_mapping_policy: ":oversubscribe"
