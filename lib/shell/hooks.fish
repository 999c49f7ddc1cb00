# pairmux's hooks for fish. The lines before these set _pm_nonce and _pm_dir.

set -g _pm_osc \e"]7771;$_pm_nonce;"
set -g _pm_serial ''
set -g _pm_open ''
set -g _pm_stopped ''
set -g _pm_wraps 0
set -g _pm_ran 1
set -g _pm_owed
set -g fish_history ''
set -g _pm_tty /dev/tty
set -e PAIRMUX_STARTING
# fish's own failure to open a file would be printed.
/bin/sh -c '[ -t 3 ] 3>/dev/tty' 2>/dev/null; or set -g _pm_tty (tty)

function _pm_mark
    printf '%s%s\a' $_pm_osc $argv[1] >$_pm_tty
end

# The typed line is `eval $_pm`. Unlike `source`, that keeps `set -l`, `exit` and Ctrl-C's status.
function _pm_begin --on-event fish_preexec
    set -g _pm_before $status
    set -g _pm_ran 1
    set -g _pm ''
    if not string match -q -- '*eval $_pm; _pm_left #' $argv[1]
        set -l lines (string split \n -- (string sub -l 2000 -- $argv[1]))
        _pm_mark "typed;"(string join '%;%' -- (string replace -ra '[[:cntrl:]]' ' ' -- $lines))
        return
    end
    set -l serial
    set -l shown
    set -l text
    set -l words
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
    # `eval` of nothing but comments would leave the last status standing.
    if test $_pm_before != 0
        printf %s $text | read -zta words
        string match -qrv '^\s*$' -- $words; or set -g _pm true
    end
    printf '%scaption\a%s%sstart;%s\a' $_pm_osc $shown $_pm_osc $serial >$_pm_tty
end

# Follows the command, unless Ctrl-C, `return` or `exit` cuts it short.
function _pm_left
    set -l code $status
    set -g _pm ''
    return $code
end

function _pm_end --on-event fish_postexec
    set -l code $status
    # A job that was stopped sets no status, where other shells give 128 and SIGTSTP's number.
    test -n "$_pm_stopped"; and contains $code 0 $_pm_before; and set code 148
    if test $code != 130 -a -n "$_pm"
        # It was cut short. Only the next prompt, or none, can tell whether the shell is leaving,
        # which beside jobs it would refuse to do.
        jobs -q; and disown (jobs -p) 2>/dev/null
        set -g _pm_owed $code
        _pm_mark aside
    else
        _pm_finish $code
    end
end

function _pm_finish -a code
    _pm_mark "end;$code;hooks"
    test -z "$_pm_open"; or echo "$_pm_serial $code" >>$_pm_dir/status
    set -g _pm_open ''
    set -g _pm_stopped ''
    set -g _pm ''
    not test -e $_pm_dir/unread; or /bin/sh $_pm_dir/drain $_pm_osc $_pm_tty
end

# That a background job has ended is no part of whichever command is running then.
functions -q fish_job_summary; and not functions -q _pm_users_job_summary
and functions -c fish_job_summary _pm_users_job_summary
function fish_job_summary -a id foreground line news
    if test "$news" = STOPPED
        if not string match -q -- '*&' $line
            set -g _pm_stopped 1
            # fish would keep the tty as the job left it.
            command stty icanon isig icrnl opost onlcr echo <$_pm_tty 2>/dev/null
        end
    else if test "$foreground" = 0
        return
    end
    _pm_users_job_summary $argv
end

# The key that `run` types. It replaces whatever a person left on the line, in any mode.
function _pm_submit
    # The comment leaves fish nothing to suggest.
    commandline -r ' eval $_pm; _pm_left #'
    commandline -f execute
end

# Prompt frameworks define these functions anew whenever they are sourced.
function _pm_wrap -a name open close
    functions -q $name; or return
    test (functions --details --verbose $name)[5] != pairmux; or return
    # A name for each wrapping, since a virtual environment's prompt calls a copy of the last one.
    set -g _pm_wraps (math $_pm_wraps + 1)
    set -l inner _pm_prompt_$_pm_wraps
    functions -c $name $inner
    function $name -d pairmux -V name -V inner -V open -V close
        set -l rows ($inner $argv)
        if not set -q rows[1]
            test $name = fish_prompt; or return
            set rows ''
        else if string match -q '*]7771;*' -- $rows
            set rows (string replace -ra '\e]7771;[^\a]*\a' '' -- $rows)
        end
        set rows[1] $_pm_osc$open\a$rows[1]
        set rows[-1] $rows[-1]$_pm_osc$close\a
        printf '%s\n' $rows
    end
end

# Where each prompt function was defined. One pipe for all three: pipes are dear in fish.
function _pm_prompt_origins
    for name in fish_prompt fish_right_prompt fish_mode_prompt
        functions --details --verbose $name
    end | read -gz _pm_origins
end

function _pm_prompt --on-event fish_prompt
    set -l code $status
    # An empty line fires no other event, and its new prompt would pass for a repainted one.
    test -n "$_pm_ran"; or _pm_mark "end;$code"
    set -g _pm_ran ''
    set -q _pm_owed[1]; and _pm_finish $_pm_owed
    set -g _pm_owed
    # The user's handlers of this event were defined first, and so have run.
    _pm_mark hooks-done
    set -l before $_pm_origins
    _pm_prompt_origins
    if test "$before" != "$_pm_origins"
        _pm_wrap fish_prompt prompt ready
        _pm_wrap fish_right_prompt aside shown
        _pm_wrap fish_mode_prompt aside shown
        _pm_prompt_origins
    end
    for mode in default insert visual replace
        bind -M $mode \x1d _pm_submit
    end
end

# Nothing shows the pane's title, and making one takes longer than a short command.
function fish_title
end

functions -q fish_greeting; and set -g fish_greeting ''
_pm_mark "hello;fish;$fish_pid"
_pm_mark "end;0"
