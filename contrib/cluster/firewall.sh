# shellcheck shell=bash
# A firewall on each host, which drops all but Slurm's ports, and the `firewall` command.

SRUN_PORTS=60001-63000
# The command line may open more.
MORE_PORTS=

open_ports() {
    local srun_ports
    srun_ports=$(sed -n 's/^SrunPortRange=//Ip' "$STATE/etc/slurm.conf")
    if [[ $1 == head ]]; then printf '22, 6817, 6819'; else printf 6818; fi
    echo ", ${srun_ports:-$SRUN_PORTS}${MORE_PORTS:+, $MORE_PORTS}"
}

firewall_rules() {
    if [[ $FIREWALL == on ]]; then
        fill_template "$CONTRIB/cluster/firewall.nft.in" PORTS "$(open_ports "$1")"
    else
        printf '%s inet firewall\n' table 'delete table'
    fi
}

apply_firewall() {
    local host
    for host in "${HOSTS[@]}"; do
        firewall_rules "$host" | nsenter "--net=$(namespace_file "$host")" nft --file -
    done
    echo "$FIREWALL $MORE_PORTS" >"$STATE/etc/firewall"
}

# As a site with such a firewall must, this keeps MPI to the open ports. mpirun takes every port that it is
# offered, so it gets only a few, and a node can have only one mpirun at a time.
keep_mpi_to_open_ports() {
    local file first=${SRUN_PORTS%-*} last=${SRUN_PORTS#*-}
    [[ $FIREWALL == on ]] || return 0
    echo PMIxDirectConn=false >"$STATE/etc/mpi.conf"
    for file in openmpi/{openmpi,prte}-mca-params.conf; do
        [[ -f /etc/$file ]] || continue
        mkdir -p "$STATE/names/openmpi"
        cat "/etc/$file" - >"$STATE/names/$file" <<END

btl_tcp_port_min_v4 = $first
btl_tcp_port_range_v4 = $((last - first))
oob_tcp_dynamic_ipv4_ports = $((last - 9))-$last
END
    done
}

reapply_firewall() {
    read -r FIREWALL MORE_PORTS <"$STATE/etc/firewall"
    apply_firewall
}

cluster_firewall() {
    require_up
    apply_firewall
}
