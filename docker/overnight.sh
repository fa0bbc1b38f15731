#!/bin/sh
# smith-overnight RUN SERVER HOURS [OPTIONS OF A NEW RUN]...
# Starts the run, or resumes it if it is there.
set -eu
run=$1 server=$2 hours=$3
shift 3

if [ -e "$run/run.sqlite" ]; then
    set -- resume "$run"
else
    set -- evolve --out "$run" "$@"
fi

# In the background, because a shell passes no signal on to the command that it waits for.
smith "$@" --server "$server" --hours "$hours" &
child=$!
trap 'kill "$child"; wait "$child"; exit' INT TERM
wait "$child"

# The container restarts whenever it ends, so that it comes back after a reboot.
echo "Done for now. The container idles until it is stopped or restarted."
trap - INT TERM
exec sleep 2147483647
