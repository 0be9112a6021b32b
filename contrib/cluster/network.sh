# shellcheck shell=bash
# A network namespace for each host. The head's holds a bridge, to which each node has a shaped link.
# Nothing connects them to the machine's own network.

namespace_of() {
    echo "$CLUSTER-$1"
}

namespace_file() {
    echo "/run/netns/$(namespace_of "$1")"
}

# process_is_on PID HOST
process_is_on() {
    [[ /proc/$1/ns/net -ef $(namespace_file "$2") ]]
}

require_namespaces() {
    local error
    error=$(unshare --net --uts --mount --cgroup true 2>&1) ||
        unsupported "this machine does not allow namespaces ($error)"
}

ip_on() {
    ip -netns "$(namespace_of "$1")" "${@:2}"
}

create_namespace() {
    local error
    error=$(ip netns add "$(namespace_of "$1")" 2>&1) ||
        unsupported "this machine does not allow named network namespaces ($error)"
    ip_on "$1" link set lo up
    # No port that the kernel picks may happen to be one that the firewall opens.
    nsenter "--net=$(namespace_file "$1")" tee /proc/sys/net/ipv4/ip_local_port_range <<<'32768 59999' >/dev/null
}

# shape_egress HOST DEVICE. The burst is 2 ms of traffic, so it adds 1 % to a 200 ms measurement,
# but never less than two frames, or nothing would pass.
shape_egress() {
    local burst_bytes=$((LINK_BITS_PER_SECOND / 8 / 500))
    tc -netns "$(namespace_of "$1")" qdisc add dev "$2" root tbf \
        rate "${LINK_BITS_PER_SECOND}bit" burst $((burst_bytes > 3200 ? burst_bytes : 3200)) latency 50ms
}

bring_up_address() {
    if $IPV6; then
        ip_on "$1" address add "${ADDRESS[$1]}/64" dev eth0 nodad
    else
        ip_on "$1" address add "${ADDRESS[$1]}/24" dev eth0
    fi
    ip_on "$1" link set eth0 up
}

connect_node() {
    local node=$1
    ip_on head link add "$node" type veth peer name eth0 netns "$(namespace_of "$node")"
    ip_on head link set "$node" master eth0 up
    bring_up_address "$node"
    shape_egress head "$node"
    shape_egress "$node" eth0
}

# slurmdbd and its clients write a message's length and its body separately, so each message would wait 40 ms
# for a delayed acknowledgement.
acknowledge_at_once() {
    local route=(local "${ADDRESS[head]}" dev eth0 table local)
    # The kernel adds its own route a moment after the address.
    wait_until 5 ip_on head route delete "${route[@]}" 2>/dev/null || die "the head has no route to itself"
    ip_on head route add "${route[@]}" quickack 1
}

create_network() {
    local host
    for host in "${HOSTS[@]}"; do create_namespace "$host"; done
    ip_on head link add eth0 type bridge
    bring_up_address head
    for host in "${NODES[@]}"; do connect_node "$host"; done
    acknowledge_at_once
}

existing_namespaces() {
    local host
    for host in "${HOSTS[@]}"; do
        if [[ -e $(namespace_file "$host") ]]; then namespace_of "$host"; fi
    done
}

pids_in_namespaces() {
    existing_namespaces | xargs -r -n1 ip netns pids
}

remove_network() {
    existing_namespaces | xargs -r -n1 ip netns delete
}
