# shellcheck shell=bash
# slurmdbd and its MariaDB on the head, with the site's accounts and QOS.

DATABASE=$STATE/database

# The database is tiny and lasts no longer than the cluster, so it lives in memory.
# A server that starts deletes all temporary tables in its tmpdir, so clusters must not share one.
MARIADB_FLAGS=(--no-defaults --user=root "--datadir=$DATABASE/data" "--tmpdir=$DATABASE" --innodb-buffer-pool-size=32M
    --innodb-log-file-size=8M --innodb-doublewrite=0 --innodb-use-native-aio=0 --innodb-stats-persistent=0
    --aria-pagecache-buffer-size=1M --key-buffer-size=1M)

# It asks for no password, because its only door is a socket that only root can reach.
exec_database() {
    enter head mount -t tmpfs -o mode=700 database "$DATABASE"
    enter head mariadb-install-db "${MARIADB_FLAGS[@]}" --skip-test-db --skip-name-resolve
    # If slurmdbd has to create its database, it reuses a failed connection, which MariaDB 11.8's client cannot bear.
    enter head mkdir "$DATABASE/data/slurm_acct_db"
    exec_on head "${DETACHED[@]}" mariadbd "${MARIADB_FLAGS[@]}" --skip-networking --skip-grant-tables \
        "--socket=$DATABASE/socket"
}

start_database() {
    mkdir -m 700 "$DATABASE"
    in_background mariadbd exec_database
}

database_listens() {
    require_alive mariadbd
    [[ -S $(path_on head "$DATABASE/socket") ]]
}

write_slurmdbd_conf() {
    fill_template "$CONTRIB/cluster/slurmdbd.conf.in" STATE "$STATE" MUNGE_SOCKET "$MUNGE_SOCKET"
    if $IPV6; then echo "$IPV6_SETTING"; fi
}

# change_accounting COMMAND...: gives all the commands to one sacctmgr.
change_accounting() {
    printf '%s\n' "$@" | run_on head sacctmgr --immediate &>"$STATE/log/sacctmgr.out" ||
        die_with_log sacctmgr "sacctmgr failed"
}

create_associations() {
    local user
    read -r user _ <"$STATE/etc/user"
    change_accounting \
        "add cluster weft-test" \
        "add account physics,chemistry" \
        "add qos limited" \
        "add qos urgent Priority=100 Preempt=normal,limited"
    # sacctmgr reads the list of QOS only once.
    change_accounting \
        "add user $user Account=physics QOS=normal,limited DefaultQOS=normal" \
        "add user colleague Account=chemistry QOS=normal,urgent DefaultQOS=normal"
}

start_accounting() {
    (umask 077 && write_slurmdbd_conf >"$STATE/etc/slurmdbd.conf")
    wait_until 60 database_listens || die_with_log mariadbd "MariaDB does not answer"
    start_daemon slurmdbd head env "MYSQL_UNIX_PORT=$DATABASE/socket" slurmdbd -D
    wait_until 60 listens slurmdbd 6819 || die_with_log slurmdbd "slurmdbd does not answer"
    create_associations
}

# Takes every limit off every QOS and association.
clear_limits() {
    local tres=cpu=-1,mem=-1,node=-1,billing=-1,gres/gpu=-1 both qos association
    both=$(printf '%s=-1 ' GrpJobs GrpJobsAccrue GrpSubmitJobs GrpWall MaxWall)
    both+=$(printf "%s=$tres " GrpTRES GrpTRESMins GrpTRESRunMins MaxTRESPerJob MaxTRESPerNode MaxTRESMinsPerJob)
    qos=$(printf '%s=-1 ' Flags MaxJobsPer{User,Account} MaxSubmitJobsPer{User,Account} MaxJobsAccruePer{User,Account})
    qos+=$(printf "%s=$tres " MaxTRESPer{User,Account} MinTRESPerJob)
    association=$(printf '%s=-1 ' MaxJobs MaxJobsAccrue MaxSubmitJobs)
    change_accounting \
        "modify qos where Name=normal,limited,urgent set $both $qos UsageFactor=1" \
        "modify account where Name=root,physics,chemistry set $both $association" \
        "modify user where Account=physics,chemistry set $both $association"
}
