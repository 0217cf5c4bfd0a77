# shellcheck shell=bash
# Runs apt against suites of the system's own mirror without touching the system's configuration.

# Prints the address of the mirror that the system takes its distribution from.
# shellcheck disable=SC2016  # apt expands the fields
system_mirror() {
  local mirror
  # Until the first 'apt-get update' there are no labels, and only the address tells.
  mirror=$({
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'
    apt-get indextargets --format '$(REPO_URI)' 'Label: Ubuntu'
    apt-get indextargets --format '$(REPO_URI)' --no-release-info 'Component: main' |
      grep -E '^[a-z+]+://[^/]+/(debian|ubuntu|ubuntu-ports)/$'
  } | grep -v security | sed -n 1p) || true
  if [[ -z $mirror ]]; then
    echo "apt knows no Debian or Ubuntu mirror; run 'apt-get update' first" >&2
    return 1
  fi
  echo "$mirror"
}

# private_apt_init FOLDER ENTRY...    where an entry is like "deb-src bookworm main"
private_apt_init() {
  local folder=$1 mirror entry keyring options=""
  shift
  mirror=$(system_mirror) || return
  for keyring in /usr/share/keyrings/{debian,ubuntu}-archive-keyring.gpg; do
    if [[ -f $keyring ]]; then options+="${options:+,}$keyring"; fi
  done
  mkdir -p "$folder"/{lists/partial,cache,parts}
  for entry in "$@"; do
    echo "${entry%% *} ${options:+[signed-by=$options] }$mirror ${entry#* }"
  done >"$folder/sources.list"
  private_apt_options=(
    "-oDir::Etc::SourceList=$folder/sources.list" "-oDir::Etc::SourceParts=$folder/parts"
    "-oDir::State::Lists=$folder/lists" "-oDir::Cache=$folder/cache"
    "-oAPT::Sandbox::User=$(id -un)" -oAcquire::Retries=3
  )
  private_apt update --error-on=any
}

private_apt() { apt-get -q "${private_apt_options[@]}" "$@"; }
