package signing

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// signWithGnuPG has gpg or gpgsm sign a commit. In loopback mode the agent asks the program
// for a passphrase, and not a pinentry; in batch mode the program asks nobody.
func (g Git) signWithGnuPG(program string, commit []byte) ([]byte, error) {
	run := func(input []byte, args ...string) (stdout, stderr string, err error) {
		return g.run(input, program, append([]string{"--batch", "--no-tty", "--pinentry-mode=loopback", "--status-fd=2"}, args...)...)
	}
	key := cmp.Or(g.Key, committer(commit))
	// Other signers, such as gitsign, which opens a browser, get no further than this.
	listing, _, err := run(nil, "--with-colons", "--list-secret-keys", "--", key)
	if _, refused := errors.AsType[*exec.ExitError](err); err != nil && !refused {
		return nil, err
	}
	switch found, onCard := signingKeys(listing); {
	case !found:
		return nil, fmt.Errorf("%s lists no GnuPG signing key for %q", program, key)
	case onCard:
		return nil, fmt.Errorf("key %q is on a card, which may wait for a touch", key)
	}
	signature, status, err := run(commit, "-bsau", key)
	switch {
	case err == nil && strings.Contains(status, "[GNUPG:] SIG_CREATED ") && FromGnuPG([]byte(signature)):
		return []byte(signature), nil
	case err == nil || strings.Contains(status, "[GNUPG:] "):
		return nil, fmt.Errorf("%s did not sign with %q, which may be locked", program, key)
	}
	return nil, err
}

// committer returns a commit's "name <email>", by which git chooses a key if none is set.
func committer(commit []byte) string {
	_, rest, _ := strings.Cut(string(commit), "\ncommitter ")
	who, _, _ := strings.Cut(rest, ">")
	return who + ">"
}

// signingKeys reports whether a --with-colons listing has a secret key that can
// sign, and whether any such key is on a card.
func signingKeys(listing string) (found, onCard bool) {
	const kind, validity, uses, token = 0, 1, 11, 14
	for line := range strings.Lines(listing) {
		f := strings.Split(line, ":")
		if len(f) <= token || !slices.Contains([]string{"sec", "ssb", "crs"}, f[kind]) {
			continue
		}
		// An expired or revoked key cannot sign, nor can one that is kept elsewhere ("#").
		if strings.Contains(f[uses], "s") && !strings.ContainsAny(f[validity], "er") && f[token] != "#" {
			found, onCard = true, onCard || f[token] != "" && f[token] != "+"
		}
	}
	return found, onCard
}

// FromGnuPG reports whether an armored signature is an OpenPGP or an X.509 one. Checking
// those takes a keyring, so [Verify] does not.
func FromGnuPG(armored []byte) bool {
	label, _, _ := strings.Cut(string(armored), "-----\n")
	return slices.Contains([]string{"-----BEGIN PGP SIGNATURE", "-----BEGIN PGP MESSAGE", "-----BEGIN SIGNED MESSAGE"}, label)
}
