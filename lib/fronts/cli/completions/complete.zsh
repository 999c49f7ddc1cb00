_pairmux() {
  local word flag command place
  local -i operands
  local -a socket offers
  for word in "${(@Q)words[2,CURRENT-1]}"; do
    if [[ -n $flag ]]; then
      [[ $flag != --socket ]] || socket=("--socket=$word")
      flag=
    elif [[ $word == --socket=* ]]; then
      socket=("$word")
    elif _pairmux_takes_value "$word"; then
      flag=$word
    elif [[ $word != -?* ]]; then
      command=${command:-$word}
      operands+=1
    fi
  done
  if [[ -n $flag ]]; then
    place=$flag
  elif [[ $PREFIX == --*=* ]]; then
    place=${PREFIX%%=*}
    compset -P 1 '*='
  elif [[ $PREFIX == -* ]]; then
    place=flags
  else
    place=operand$operands
  fi

  offers=(${(f)"$(_pairmux_offers "$command:$place")"})
  case $offers[1] in
    @files) _files ;;
    @folders) _path_files -/ ;;
    @terminals)
      offers=(${(f)"$(${(Q)words[1]/#\~/$HOME} $socket completions terminals 2>/dev/null)"})
      compset -P '*,'
      _describe terminal offers
      ;;
    *) _describe pairmux offers ;;
  esac
}

# From $fpath this file is the first call of the function. Sourced, it has to register it.
if [[ $funcstack[1] == _pairmux ]]; then _pairmux "$@"; else compdef _pairmux pairmux; fi
