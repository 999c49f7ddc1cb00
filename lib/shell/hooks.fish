# pairmux's hooks for fish. The lines before these set _pm_nonce and _pm_dir.

set -g _pm_osc \e"]7771;$_pm_nonce;"
set -g _pm_serial ''
set -g _pm_open ''
set -g _pm_stopped ''
set -g fish_history ''
set -e PAIRMUX_STARTING

function _pm_mark
    printf '%s%s\a' $_pm_osc $argv[1] >/dev/tty
end

# The typed line is `eval $_pm`. Unlike `source`, that keeps `set -l`, `exit` and Ctrl-C's status.
function _pm_begin --on-event fish_preexec
    set -g _pm ''
    if not string match -q -- '*eval $_pm' $argv[1]
        set -l lines (string split \n -- (string sub -l 2000 -- $argv[1]))
        _pm_mark "typed;"(string join '%;%' -- (string replace -ra '[[:cntrl:]]' ' ' -- $lines))
        return
    end
    set -l serial
    set -l shown
    set -l text
    begin
        read -z serial
        read -z shown
        read -z text
    end <$_pm_dir/command
    string match -qr '^\d+$' -- "$serial"; and test "$serial" != $_pm_serial; or return
    set -g _pm_serial $serial
    # "Started" is said before looking whether the file was withdrawn, and the recorder withdraws
    # before it looks at this, so the two can't disagree.
    echo "$serial started" >$_pm_dir/status
    test -s $_pm_dir/command; or return
    set -g _pm_open 1
    set -g _pm $text
    printf '%scaption\a%s%sstart;%s\a' $_pm_osc $shown $_pm_osc $serial >/dev/tty
end

function _pm_end --on-event fish_postexec
    set -l code $status
    # fish gives 0 for a job that was stopped, where other shells give 128 and SIGTSTP's number.
    test $code = 0 -a -n "$_pm_stopped"; and set code 148
    # With jobs left, fish would ignore the first `exit`.
    if jobs -q; and test $code != 130; and string match -qr '(^|[;\n])\s*exit( +\S+)?\s*$' -- "$_pm"
        disown (jobs -p) 2>/dev/null
    else
        _pm_mark "end;$code"
    end
    test -z "$_pm_open"; or echo "$_pm_serial $code" >>$_pm_dir/status
    set -g _pm_open ''
    set -g _pm_stopped ''
    set -g _pm ''
    not test -e $_pm_dir/unread; or /bin/sh $_pm_dir/drain $_pm_osc
end

# That a background job has ended is no part of whichever command is running then.
functions -q fish_job_summary; and not functions -q _pm_users_job_summary
and functions -c fish_job_summary _pm_users_job_summary
function fish_job_summary -a id foreground line news
    if test "$news" = STOPPED
        string match -q -- '*&' $line; or set -g _pm_stopped 1
    else if test "$foreground" = 0
        return
    end
    _pm_users_job_summary $argv
end

# The key that `run` types. It replaces whatever a person left on the line, in any mode.
function _pm_submit
    commandline -r ' eval $_pm'
    commandline -f execute
end

# Prompt frameworks define these functions anew whenever they are sourced.
function _pm_wrap -a name open close
    functions -q $name; or return
    test (functions --details --verbose $name)[5] != pairmux; or return
    functions -e _pm_users_$name
    functions -c $name _pm_users_$name
    function $name -d pairmux -V name -V open -V close
        set -l text (_pm_users_$name $argv | string collect)
        test -n "$text" -o $name = fish_prompt; or return
        printf '%s%s\a%s%s%s\a' $_pm_osc $open "$text" $_pm_osc $close
    end
end

function _pm_prompt --on-event fish_prompt
    _pm_wrap fish_prompt prompt ready
    _pm_wrap fish_right_prompt aside shown
    _pm_wrap fish_mode_prompt aside shown
    for mode in default insert visual replace
        bind -M $mode \x1d _pm_submit
    end
end

functions -q fish_greeting; and set -g fish_greeting ''
_pm_mark "hello;fish;$fish_pid"
_pm_mark "end;0"
