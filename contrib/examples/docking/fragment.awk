# Prints a rigid six-ring as PDBQT. Its first atom has the type `ring`, and any `group` lies `bond` ångström from that.
function atom(type, x, y) {
    printf "ATOM  %5d  %-3s LIG A   1    %8.3f%8.3f%8.3f  1.00  0.00    %+6.3f %-2s\n", ++count, type, x, y, 0, 0, type
}

BEGIN {
    side = 1.39
    sixth = atan2(0, -1) / 3
    print "ROOT"
    for (corner = 0; corner < 6; corner++) atom(corner ? "A" : ring, side * cos(corner * sixth), side * sin(corner * sixth))
    if (group != "") atom(group, side + bond, 0)
    print "ENDROOT\nTORSDOF 0"
}
