# shellcheck shell=bash
# Bash completion for clshim-list, clshim-run, clshim-set and clshim-enable. It needs no other package.

# Sets `words` to the line up to the cursor's word. Bash splits at = and :, which this undoes.
_clshim_words() {
    local line=$COMP_LINE word
    words=()
    for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if ((${#words[@]} == 0)) || [[ $line == [[:space:]]* ]]; then
            words+=("$word")
        else
            words[-1]+=$word
        fi
        line=${line#*"$word"}
    done
}

_clshim_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# Completes the last term of a list. Arguments: the command, the rule, the word being replaced.
_clshim_selectors() {
    local list=clshim-list term=${3##*[,+ ]} word
    [[ $1 != */* ]] || list=${1%/*}/clshim-list
    # What follows name: and the like is free text.
    [[ ${words[-1]##*[,+]} != *:* ]] || return 0
    while read -r word; do
        case $word in
        best) [[ $2 == only ]] || continue ;;
        empty | duplicate) [[ $2 == hide ]] || continue ;;
        none) [[ $3 == "$term" ]] || continue ;;
        esac
        [[ $word != "${term,,}"* ]] || COMPREPLY+=("${3%"$term"}$word")
    done < <("${list/#\~\//$HOME/}" --selectors 2>/dev/null)
    compopt -o nospace
}

_clshim_run() {
    local -a words
    local i rule='' options=yes
    COMPREPLY=()
    _clshim_words
    for ((i = 1; i < ${#words[@]} - 1; i++)); do
        if [[ $rule ]]; then
            rule=
        elif [[ ! $options || ${words[i]} != -* ]]; then
            compopt -o default # the program's own arguments
            return
        elif [[ ${words[i]} == -- ]]; then
            options=
        elif [[ ${words[i]} =~ ^--(prefer|only|hide)$ ]]; then
            rule=${BASH_REMATCH[1]}
        fi
    done
    if [[ $rule ]]; then
        _clshim_selectors "$1" "$rule" "$2"
    elif [[ $options && ${words[-1]} =~ ^--(prefer|only|hide)= ]]; then
        _clshim_selectors "$1" "${BASH_REMATCH[1]}" "$2"
    elif [[ $options && $2 == -* ]]; then
        _clshim_offer -W '--prefer --only --hide --explain --help --version' -- "$2"
    else
        compopt -o filenames
        _clshim_offer -c -- "$2"
    fi
}

_clshim_list() {
    local -a words
    _clshim_words
    if [[ ${words[-2]} == --app || ${words[-1]} == --app=* ]]; then
        _clshim_offer -c -- "$2"
    elif [[ ${words[-2]} =~ ^--(prefer|only|hide)$ || ${words[-1]} =~ ^--(prefer|only|hide)= ]]; then
        COMPREPLY=()
        _clshim_selectors "$1" "${BASH_REMATCH[1]}" "$2"
    else
        _clshim_offer -W '--verbose --app --json --doctor --test --settings --report --prefer --only
            --hide --selectors --help --version' -- "$2"
    fi
}

_clshim_set() {
    local -a words
    local i key='' keys='prefer only hide env sharing layer search probe probe_timeout log log_file'
    COMPREPLY=()
    _clshim_words
    for ((i = 1; i < ${#words[@]} - 1; i++)); do
        [[ ${words[i]} == -* || ${words[i - 1]} == --app ]] || key+=${words[i]}
    done
    if [[ ${words[-2]} == --app || ${words[-1]} == --app=* ]]; then
        _clshim_offer -c -- "$2"
    elif [[ $2 == -* ]]; then
        _clshim_offer -W '--app --system --unset --fastest --help --version' -- "$2"
    elif [[ ! $key ]]; then
        _clshim_offer -W "$keys" -- "$2"
    elif [[ ${words[*]} != *' --unset'* ]]; then
        case $key in
        prefer | only | hide) _clshim_selectors "$1" "$key" "$2" ;;
        layer | probe) _clshim_offer -W 'on off' -- "$2" ;;
        log) _clshim_offer -W 'off warn info debug' -- "$2" ;;
        search | log_file) compopt -o default ;;
        esac
    fi
}

_clshim_enable() {
    local -a words
    _clshim_words
    if [[ ${words[-2]} == --root || ${words[-1]} == --root=* ]]; then
        compopt -o filenames
        _clshim_offer -d -- "$2"
    elif [[ $2 == -* ]]; then
        _clshim_offer -W '--root --this-copy --help --version' -- "$2"
    else
        _clshim_offer -W 'on off status' -- "$2"
    fi
}

complete -F _clshim_run clshim-run
complete -F _clshim_list clshim-list
complete -F _clshim_set clshim-set
complete -F _clshim_enable clshim-enable
