#!/bin/sh
# compare.sh PROGRAM CURVE: OpenSSL makes two keys, and both it and the program derive their secret.
set -eu
keys=$(mktemp -d)
trap 'rm -r "$keys"' EXIT

for name in own peer; do
    openssl genpkey -algorithm EC -pkeyopt "ec_paramgen_curve:$2" -out "$keys/$name"
done
openssl pkey -in "$keys/peer" -pubout -out "$keys/public"

hex() {
    openssl pkey -in "$keys/$1" -text -noout | sed -n "/^$2:/,/^[^ ]/s/^ *\([0-9a-f:]*\)$/\1/p" |
        tr -d ':\n'
}
point=$(hex peer pub | cut -c3-)
half=$((${#point} / 2))
ours=$("$1" "$(hex own priv)" "$(echo "$point" | cut -c-$half)" "$(echo "$point" | cut -c$((half + 1))-)")
theirs=$(openssl pkeyutl -derive -inkey "$keys/own" -peerkey "$keys/public" \
    -pkeyopt ecdh_cofactor_mode:1 | od -An -v -tx1 | tr -d ' \n')

echo "$2: $ours"
test "$ours" = "$theirs" || { echo "OpenSSL has $theirs"; exit 1; }
echo "$2: OpenSSL agrees"
