# shellcheck shell=bash
# What the cluster consists of, and where it lives.
# shellcheck disable=SC2034  # The other parts read these.

CLUSTER=${WEFT_CLUSTER_NAME:-weft-test}

# Only root can create a name in /var/lib, and unlike /run it is not mounted noexec.
STATE=/var/lib/$CLUSTER
LOCAL_DISK=$STATE/local
SHARED_FOLDER=$STATE/home
MUNGE_SOCKET=$STATE/run/munge.socket

NODES=(node1 node2 node3)
HOSTS=(head "${NODES[@]}")

declare -A ADDRESS=([head]=10.77.0.10 [node1]=10.77.0.1 [node2]=10.77.0.2 [node3]=10.77.0.3)
declare -A QUOTA_PERCENT=([node1]=80 [node2]=40 [node3]=20)
declare -A MEMORY_MB=([node1]=4096 [node2]=2048 [node3]=1024)
declare -A FEATURE=([node1]=fast [node2]=old [node3]=old)

# The flags of `up` change these.
declare -A CORES=([node1]=1 [node2]=1 [node3]=1)
declare -A GPUS=([node1]=0 [node2]=0 [node3]=0)
LINK_BITS_PER_SECOND=400000000
THREADS=1
BIND=false
PAPER_NODES=0
PAPER_AS=down
CACHE_SECONDS=1
FIREWALL=on
IPV6=false
PLUGINS=both
WITH_SSHD=false
BUILD=${CONTRIB%/*}/build

use_ipv6() {
    IPV6=true
    ADDRESS=([head]=fd77::10 [node1]=fd77::1 [node2]=fd77::2 [node3]=fd77::3)
}

is_host() {
    [[ -n ${ADDRESS[$1]-} ]]
}
