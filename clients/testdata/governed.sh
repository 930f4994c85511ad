#!/bin/sh
# Makes a project whose store is under a mandate.
set -e
git init -q "$1"
cd "$1"
git config user.name Ada
git config user.email ada@example.com
engram9 init >/dev/null
mkdir .acm
echo 'Keep the API stable.' >.acm/destination.md
git add .acm
git commit -qm 'Add a mandate'
