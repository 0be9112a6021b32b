# Docks small aromatic fragments into the protein that comes with Debian's autodock-vina, and ranks them.
name: docking
setups:
  receptor:
    run: zcat /usr/share/doc/autodock-vina/test-data/protein.pdbqt.gz > "$WEFT_LOCAL/protein.pdbqt"
    estimate: 10ms
defaults:
  foreach: {table: fragments.csv}
tasks:
  build:
    run: awk -v ring="$ring" -v group="$group" -v bond="$bond" -f fragment.awk > "$WEFT_LOCAL/$name.pdbqt"
    outputs: [$WEFT_LOCAL/$name.pdbqt]
    estimate: 10ms
  dock:
    setup: receptor
    run: >-
      vina --config box.txt --cpu "$WEFT_CORES" --receptor "$WEFT_LOCAL/protein.pdbqt"
      --ligand "$WEFT_LOCAL/$name.pdbqt" --out "poses/$name.pdbqt"
    inputs: [box.txt, $WEFT_LOCAL/$name.pdbqt]
    outputs: [poses/$name.pdbqt]
    max_parallel: 4
    estimate: 1s
  score:
    run: awk -v name="$name" '/VINA RESULT/ {print $4, name; exit}' "poses/$name.pdbqt" > "$WEFT_LOCAL/$name.score"
    inputs: [poses/$name.pdbqt]
    outputs: [$WEFT_LOCAL/$name.score]
    estimate: 10ms
  rank:
    foreach:
    run: LC_ALL=C sort -n "$WEFT_LOCAL"/*.score > ranking.txt
    inputs: [$WEFT_LOCAL/*.score]
    outputs: [ranking.txt]
    estimate: 10ms
