#!/bin/sh
# Starts the binary from the plugin's folder, where Claude Code has installed the package of this platform alone.
# Every hook passes through here, so it needs no Node and starts no other process.
for program in "${0%/*}"/../node_modules/trimwrit-*/bin/trimwrit; do
  [ -x "$program" ] && exec "$program" "$@"
done
echo "trimwrit: the plugin has no binary for this platform, so no gate ran. Install trimwrit@trimwrit again." >&2
# Not 2, with which a hook blocks the user's tools.
exit 1
