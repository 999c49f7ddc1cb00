function _pairmux
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l flag
    set -l socket
    set -l operands
    for word in $words[2..-1]
        if set -q flag[1]
            test $flag = --socket; and set socket --socket=$word
            set flag
        else if string match -q -- '--socket=*' $word
            set socket $word
        else if _pairmux_takes_value $word
            set flag $word
        else if not string match -qr -- '^-.' $word
            set -a operands $word
        end
    end
    set -l place operand(count $operands)
    set -l before ''
    if set -q flag[1]
        set place $flag
    else if string match -q -- '--*=*' "$current"
        set place (string split -m 1 -- = $current)[1]
        set before $place=
        set current (string split -m 1 -- = $current)[2]
    else if string match -q -- '-*' "$current"
        set place flags
    end

    set -l offers (_pairmux_offers "$operands[1]:$place")
    switch "$offers[1]"
        case @files
            set offers (__fish_complete_path "$current")
        case @folders
            set offers (__fish_complete_directories "$current")
        case @terminals
            set -l program (string replace -r -- '^~' $HOME $words[1])
            type -q $program; or return
            set offers ($program $socket completions terminals 2>/dev/null)
            set before $before(string replace -r -- '[^,]*$' '' "$current")
        case '*'
            set offers (printf '%s\n' $offers | string replace -- : \t)
    end
    string join -- \n "$before"$offers
end

complete -c pairmux -e
complete -c pairmux -f -a '(_pairmux)'
