_pairmux() {
  local word flag='' command='' operands=0 place offer socket=() words=() at
  # Readline splits words at = and :, which pairmux doesn't.
  for ((at = 1; at <= COMP_CWORD; at++)); do
    word=${COMP_WORDS[at]}
    if ((at > 1)) && [[ $word == [=:] || $word && ${COMP_WORDS[at - 1]} == [=:] ]]; then
      words[${#words[@]} - 1]+=$word
    else
      words+=("$word")
    fi
  done
  local current=${words[${#words[@]} - 1]}

  for ((at = 0; at < ${#words[@]} - 1; at++)); do
    word=${words[at]}
    if [[ $flag ]]; then
      [[ $flag != --socket ]] || socket=("--socket=$word")
      flag=''
    elif [[ $word == --socket=* ]]; then
      socket=("$word")
    elif _pairmux_takes_value "$word"; then
      flag=$word
    elif [[ $word != -?* ]]; then
      command=${command:-$word} operands=$((operands + 1))
    fi
  done
  if [[ $flag ]]; then
    place=$flag
  elif [[ $current == --*=* ]]; then
    place=${current%%=*} current=${current#*=}
  elif [[ $current == -* ]]; then
    place=flags
  else
    place=operand$operands
  fi

  local offers listed=''
  offers=$(_pairmux_offers "$command:$place")
  case $offers in
    @terminals)
      local program=${COMP_WORDS[0]/#\~/$HOME}
      offers=$("$program" ${socket[@]+"${socket[@]}"} completions terminals 2>/dev/null)
      listed=${current%"${current##*,}"}
      ;;
    @files | @folders)
      # With no reply, readline completes a path itself, and quotes it. bash 3 has no compopt.
      if [[ $offers == @files ]]; then compopt -o default; else compopt -o dirnames; fi 2>/dev/null
      offers=''
      ;;
  esac
  COMPREPLY=()
  while IFS=: read -r offer _; do
    if [[ $offer && $listed$offer == "$current"* ]]; then COMPREPLY+=("$listed$offer"); fi
  done <<<"$offers"
}

complete -F _pairmux pairmux
