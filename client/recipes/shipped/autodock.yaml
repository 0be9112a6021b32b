# AutoDock 4: one docking for each parameter file among the inputs, which also hold the maps and ligands.
each: .dpf
run: autodock4 -p "./$name.dpf" -l "./$name.dlg"
outputs: [$name.dlg]
# AutoDock has one thread, so a parallel job runs several dockings at once.
cores: 1
memory: 512M
