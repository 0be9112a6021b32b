# shellcheck shell=bash
# Sets up the cluster's ordinary user, and the private passwd and group files that list it.

unused_id() {
    local id=20000
    while getent passwd "$id" >/dev/null || getent group "$id" >/dev/null; do
        id=$((id + 1))
    done
    echo "$id"
}

# put_entry passwd|group ENTRY: copies the machine's file, with ENTRY in place of any entry of the same name.
put_entry() {
    {
        awk -F: -v name="${2%%:*}" '$1 != name' "/etc/$1"
        echo "$2"
    } >"$STATE/etc/$1"
}

# Asks getent, since the user may come from a directory server that the cluster cannot reach.
adopt_user() {
    local name uid gid
    IFS=: read -r name _ uid gid _ < <(getent passwd "$1") || die "cannot look up the user $1"
    put_entry passwd "$name:x:$uid:$gid::$STATE/home:/bin/bash"
    put_entry group "$(getent group "$gid" || echo "$name:x:$gid:")"
    echo "$name $uid $gid" >"$STATE/etc/user"
}

invent_user() {
    local id
    id=$(unused_id)
    put_entry passwd "$1:x:$id:$id::$STATE/home:/bin/bash"
    put_entry group "$1:x:$id:"
    echo "$1 $id $id" >"$STATE/etc/user"
}

create_homes() {
    local uid gid
    read -r _ uid gid <"$STATE/etc/user"
    mkdir -p "$STATE"/{home,root}/.local/state
    if [[ -d $CONTRIB/examples ]]; then cp -R "$CONTRIB/examples/." "$STATE/home/examples"; fi
    chown -R --no-dereference "$uid:$gid" "$STATE/home"
}

create_account() {
    if [[ ${SUDO_USER:-root} != root ]]; then
        adopt_user "$SUDO_USER"
    else
        invent_user researcher
    fi
    create_homes
}
