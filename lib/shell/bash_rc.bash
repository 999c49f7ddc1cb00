# shellcheck disable=SC1090,SC1091,SC2154
# The end of bash's hooks: the user's files, and then hello. A real login shell would ignore --rcfile.
if [[ -n $_pm_login ]]; then
  if [[ -r /etc/profile ]]; then . /etc/profile; fi
  if [[ -r ~/.bash_profile ]]; then . ~/.bash_profile
  elif [[ -r ~/.bash_login ]]; then . ~/.bash_login
  elif [[ -r ~/.profile ]]; then . ~/.profile
  fi
  PATH=$_pm_path_first$PATH
elif [[ $_pm_rc == user && -r ~/.bashrc ]]; then . ~/.bashrc
fi
{ \_pm_hello; } >/dev/null 2>&1
