# bash completion for vmon, cprof, vprof and cprof-merge.
# Options, views and events are asked of the command itself, so they are those of its build.
# shellcheck shell=bash

_vprof_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

# Prints what the help calls the value of an option, as DIR, or nothing if it takes none.
_vprof_value_of() {
    awk -v option="$1" '$1 == option "," { $1 = option "=" substr($2, index($2 "=", "=") + 1) }
        index($1, option "=") == 1 { print substr($1, length(option) + 2) }' <<< "$help"
}

_vprof_complete_value() {
    local command=$1 option=$2
    case $option in
    --view) _vprof_offer "$("$command" --list-views)" ;;
    --format) _vprof_offer "$(sed -n 's/^ *--format=FORMAT//p' <<< "$help" | tr -d ,)" ;;
    --fail-on) _vprof_offer cpu elapsed memory ;;
    --group) _vprof_offer routine line file module ;;
    --measure) _vprof_offer messages bytes waiting ;;
    --paper) _vprof_offer a4 letter ;;
    --attach) _pids ;;
    --event | --count)
        [[ ${command##*/} != vmon ]] ||
            _vprof_offer "$("$command" --list-events | awk '/^  [^ ]+  / { print $1 }')"
        ;;
    *)
        case $(_vprof_value_of "$option") in
        DIR) _filedir -d ;;
        FILE | INPUT) _filedir ;;
        esac
        ;;
    esac
}

# Prints the place of the program among vmon's words, if it has been begun.
_vprof_find_program() {
    local place
    for ((place = 1; place <= COMP_CWORD; place++)); do
        case ${COMP_WORDS[place]} in
        --)
            ((place == COMP_CWORD)) || echo $((place + 1))
            return
            ;;
        -*)
            # bash makes three words of --option=value.
            if [[ ${COMP_WORDS[place + 1]-} == = ]]; then
                place=$((place + 2))
            elif [[ $(_vprof_value_of "${COMP_WORDS[place]}") ]]; then
                place=$((place + 1))
            fi
            ;;
        *)
            echo "$place"
            return
            ;;
        esac
    done
}

_vprof() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword split help program
    _init_completion -s || return
    help=$(LC_ALL=C "$1" --help-all 2> /dev/null)

    [[ ${1##*/} != vmon ]] || program=$(_vprof_find_program)
    if [[ ${program-} ]]; then
        _command_offset "$program"
    elif [[ $prev == -* && $(_vprof_value_of "$prev") ]]; then
        _vprof_complete_value "$1" "$prev"
    elif [[ $cur == -* ]]; then
        _vprof_offer "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<< "$help")"
    else
        _filedir
    fi
}

complete -F _vprof vmon cprof vprof cprof-merge
