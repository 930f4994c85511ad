package gitstore

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Signing is how git is set to sign commits.
type Signing struct {
	Format     string // "openpgp", "x509" or "ssh"; "" if git is not set to sign
	Key        string // user.signingkey
	Program    string // "" for the format's usual one
	KeyCommand string // gpg.ssh.defaultKeyCommand
	Dir        string // where git runs those
}

// Signing returns git's settings for signing commits.
func (r *Repo) Signing(ctx context.Context) Signing {
	settings, _ := r.config(ctx) // the commit reports a failure
	format := settings.signingFormat()
	if format == "" {
		return Signing{}
	}
	program := settings["gpg."+format+".program"].value
	if strings.HasPrefix(program, "~/") {
		program = r.configuredPath(program)
	}
	key := cmp.Or(r.SSHSigningKey(ctx), settings["user.signingkey"].value)
	return Signing{format, key, program, settings["gpg.ssh.defaultkeycommand"].value, r.root}
}

// signingFormat returns gpg.format, or "" for a user who does not sign commits. One who
// names a key and says nothing of commit.gpgsign signs with "git commit -S".
func (c config) signingFormat() string {
	signs := c["user.signingkey"].value != ""
	if always, set := c["commit.gpgsign"]; set {
		signs = !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(always.value))
	}
	if !signs {
		return ""
	}
	return cmp.Or(c["gpg.format"].value, "openpgp")
}
