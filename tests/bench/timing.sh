#!/bin/bash
# Sourced by the benchmarks: times commands that take turns, and sums their times up.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# time_into NAME COMMAND...: adds its elapsed microseconds to the list of that name.
time_into() {
    local file=$scratch/$1
    shift
    rm -rf "$scratch/run"
    mkdir "$scratch/run"

    local start=${EPOCHREALTIME/[.,]/}
    "$@" > /dev/null 2>&1
    echo $((${EPOCHREALTIME/[.,]/} - start)) >> "$file"
}

# Likewise for a program that prints its own time, which leaves out what a tool takes to start and
# to end.
time_within() {
    local file=$scratch/$1
    shift
    rm -rf "$scratch/run"
    mkdir "$scratch/run"
    "$@" 2> /dev/null >> "$file"
}

median_milliseconds() {
    sort -n "$scratch/$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] / 1000 }'
}
