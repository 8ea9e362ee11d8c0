#!/bin/sh
# Copies examples/agents to a scratch repository, and shows a commit being refused there.
set -eu

example=$(cd "$(dirname "$0")/agents" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$example/." "$scratch"
cd "$scratch"

# A repository of its own, whatever your settings for git are.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
git init --quiet
git config user.name demo
git config user.email demo@example.invalid
git add --all
git commit --quiet --message 'Add the rules'
mkdir -p .git/hooks web
printf '#!/bin/sh\nexec jevc enforce\n' >.git/hooks/pre-commit
chmod +x .git/hooks/pre-commit

show() {
  printf '\n$ %s\n' "$1"
  sh -c "$1"
}

show 'jevc check'
show "jevc explain --command 'cd web && git push -f'"
show "echo 'let total: any = 0' > web/cart.ts && git add web"
if show "git commit -m 'Add a total'"; then
  echo 'demo: that commit should have been refused' >&2
  exit 1
fi
show "echo 'let total = 0' > web/cart.ts && git add web"
show "git commit -m 'Add a total'"
