# shellcheck shell=bash
# How long sbatch --dag takes on a cluster of 2,003 nodes, beside a plain sbatch.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/timing.sh"

cd "$(mktemp -d ~/submission-XXXXXX)"
echo "tasks: {t: {foreach: {i: 1..20}, run: 'true'}}" >guessed.yaml
echo "tasks: {t: {foreach: {i: 1..100}, run: 'true', estimate: 1h}}" >stated.yaml

for _ in {1..21}; do
    seconds_for sbatch --hold --wrap true >>plain
    for kind in guessed stated; do seconds_for sbatch --hold --dag "$kind.yaml" >>"$kind"; done
    scancel --me
done

for kind in guessed stated; do
    jq -nr --arg kind "$kind" --argjson weft "$(median "$kind")" --argjson plain "$(median plain)" '
        def ms: . * 1000 | round;
        "with \($kind) run times, sbatch --dag takes \($weft | ms) ms and a plain sbatch \($plain | ms) ms:"
        + " \($weft / $plain | round) times as long"'
done
