# shellcheck shell=bash
# Sets up the cluster's two ordinary users, and the private passwd and group files that list them.

COLLEAGUE_HOME=$SHARED_FOLDER/colleague

unused_id() {
    local id=20000
    while getent passwd "$id" >/dev/null || getent group "$id" >/dev/null || grep -q ":$id:" "$STATE"/names/{passwd,group}; do
        id=$((id + 1))
    done
    echo "$id"
}

# put_entry passwd|group ENTRY: puts ENTRY in place of any entry of the same name.
put_entry() {
    local file=$STATE/names/$1 others
    others=$(awk -F: -v name="${2%%:*}" '$1 != name' "$file")
    printf '%s\n' "$others" "$2" >"$file"
}

# Asks getent, since the user may come from a directory server that the cluster cannot reach.
adopt_user() {
    local name uid gid
    IFS=: read -r name _ uid gid _ < <(getent passwd "$1") || die "cannot look up the user $1"
    put_entry passwd "$name:x:$uid:$gid::$SHARED_FOLDER:/bin/bash"
    put_entry group "$(getent group "$gid" || echo "$name:x:$gid:")"
    echo "$name $uid $gid"
}

# invent_user NAME HOME
invent_user() {
    local id
    id=$(unused_id)
    put_entry passwd "$1:x:$id:$id::$2:/bin/bash"
    put_entry group "$1:x:$id:"
    echo "$1 $id $id"
}

# hand_over FOLDER user|colleague
hand_over() {
    local uid gid
    read -r _ uid gid <"$STATE/etc/$2"
    chown -R --no-dereference "$uid:$gid" "$1"
}

create_homes() {
    mkdir -p {"$SHARED_FOLDER","$COLLEAGUE_HOME","$STATE/root"}/.local/state
    if [[ -d $CONTRIB/examples ]]; then cp -R "$CONTRIB/examples/." "$SHARED_FOLDER/examples"; fi
    hand_over "$SHARED_FOLDER" user
    hand_over "$COLLEAGUE_HOME" colleague
}

create_users() {
    cp /etc/passwd /etc/group "$STATE/names"
    if [[ ${SUDO_USER:-root} =~ ^(root|colleague)$ ]]; then
        invent_user researcher "$SHARED_FOLDER"
    else
        adopt_user "$SUDO_USER"
    fi >"$STATE/etc/user"
    invent_user colleague "$COLLEAGUE_HOME" >"$STATE/etc/colleague"
    create_homes
}
