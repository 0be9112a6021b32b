# Every other recipe builds on this one.
compile: |
  case $1 in *.c) compiler=cc ;; *.[fF]*) compiler=gfortran ;; *) compiler=c++ ;; esac
  "$compiler" -O2 -fopenmp -o program "$@" -lm
parallel: {cores: 2}
