# shellcheck shell=bash
# An sshd on the head, which the user reaches from any host with a key of their own.

create_ssh_keys() {
    local uid gid dot_ssh=$STATE/home/.ssh
    read -r _ uid gid <"$STATE/etc/user"
    mkdir -m 700 "$dot_ssh"
    ssh-keygen -q -t ed25519 -N '' -C head -f "$STATE/etc/ssh_host_key"
    ssh-keygen -q -t ed25519 -N '' -C user -f "$dot_ssh/id_ed25519"
    cp "$dot_ssh/id_ed25519.pub" "$dot_ssh/authorized_keys"
    echo "head $(<"$STATE/etc/ssh_host_key.pub")" >"$dot_ssh/known_hosts"
    # As at most sites, only a login shell finds the cluster's programs.
    printf 'export PATH=%q SLURM_CONF=%q\n' "$CLUSTER_PATH" "$STATE/etc/slurm.conf" >"$STATE/home/.profile"
    chown -R "$uid:$gid" "$dot_ssh" "$STATE/home/.profile"
}

start_sshd() {
    local sshd
    sshd=$(PATH=$CLUSTER_PATH command -v sshd) || die "sshd is missing; on Debian: apt install openssh-server"
    create_ssh_keys
    cat >"$STATE/etc/sshd_config" <<END
ListenAddress ${ADDRESS[head]}
HostKey $STATE/etc/ssh_host_key
PidFile none
PasswordAuthentication no
KbdInteractiveAuthentication no
END
    mkdir -p /run/sshd
    start_daemon sshd head "$sshd" -D -e -f "$STATE/etc/sshd_config"
    wait_until 10 listens sshd 22 || die_with_log sshd "sshd does not answer"
}
