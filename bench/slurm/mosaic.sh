# shellcheck shell=bash source-path=SCRIPTDIR
# The example, from submission to the end of the last job.
set -euo pipefail
source "$(dirname "$0")/peers.sh"

cp -R examples/mosaic mosaic-weft
cp -R examples/mosaic mosaic-peer
weft_seconds=$(cd mosaic-weft && seconds_for through_weft)
peer_seconds=$(cd mosaic-peer && seconds_for through_dependencies)
cmp mosaic-weft/mosaic.png mosaic-peer/mosaic.png

compare "mosaic" s "$weft_seconds" "$peer_seconds"
(cd mosaic-weft && weft status --json) | jq -r '"\(.predicted_makespan) \(.makespan)"' |
    xargs printf '                       predicted makespan %.1f s, actual %.1f s\n'
