# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Completion for ldoscene. Commands, options and choices come from its help, so they stay current.

_ldoscene_words() {
  local program=$1 previous=$3 command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    "$program" --help | sed -nE 's/^  (-h,)?((--)?[a-z]+)   .*/\2/p'
  elif [[ $2 == -* ]]; then
    "$program" "$command" --help | sed -nE 's/^  (-.,)?(--[a-z-]+).*/\2/p'
  elif [[ $previous == --model || $previous == --models || ($command == show && $previous != -*) ]]; then
    "$program" show | cut -d' ' -f1
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    "$program" "$command" --help | sed -nE "s/^  $previous ([a-z0-9-]+\|[^ ]+).*/\1/p" | tr '|' ' '
  fi
}

_ldoscene() {
  local current=$2 listed=
  if [[ $3 == --models && $current == *,* ]]; then
    listed=${current%,*},
  fi
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$(_ldoscene_words "$@" 2>/dev/null)" -- \
    "${current#"$listed"}")
}

# Where no word fits, the shell offers files.
complete -o default -F _ldoscene ldoscene
