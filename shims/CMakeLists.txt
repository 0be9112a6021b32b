weft_library(shims FOLDERS . * PUBLIC weft::capture weft::formats weft::slurm)
