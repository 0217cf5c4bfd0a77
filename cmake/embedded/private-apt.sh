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
  # The system's settings still say how to reach the mirror and whether to trust it. They do not say
  # what to take from it, where to keep that, or which hooks to run.
  {
    printf '#clear %s;\n' APT::Default-Release APT::Get APT::Update
    apt-config dump APT::Get::AllowUnauthenticated
  } >"$folder/apt.conf"
  private_apt_options=(
    -c "$folder/apt.conf" -oDir::Etc::Preferences=/dev/null "-oDir::Etc::PreferencesParts=$folder/parts"
    "-oDir::Etc::SourceList=$folder/sources.list" "-oDir::Etc::SourceParts=$folder/parts"
    "-oDir::State::Lists=$folder/lists" -oDir::State::Status=/dev/null
    "-oDir::Cache=$folder/cache" -oDir::Cache::PkgCache= -oDir::Cache::SrcPkgCache=
    "-oAPT::Sandbox::User=$(id -un)" -oAcquire::Retries=3
  )
  private_apt update --error-on=any
}

private_apt() { apt-get -q "${private_apt_options[@]}" "$@"; }
