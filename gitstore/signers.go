package gitstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/internal/fault"
)

const (
	signersSetting = "gpg.ssh.allowedsignersfile"
	signersFile    = "allowed_signers"
	// anyPrincipal stands in for the e-mail address of a key's unknown owner.
	anyPrincipal = "engram9"
)

// AllowSigners lets stock git verify commits signed by these keys, each a
// "type base64" line; malformed ones are skipped. It lists them in a file in
// the git directory, and points gpg.ssh.allowedSignersFile there unless the
// user has a file of their own. That file is never edited: if it lacks own,
// its path is returned.
func (r *Repo) AllowSigners(ctx context.Context, own string, others []string) (foreign string, err error) {
	settings, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	ours := filepath.Join(r.commonDir, stateFolder, signersFile)
	missing := func(text string) string { return missingSigners(text, settings.identity(committer).email, own, others) }
	if err := r.addSigners(ctx, ours, missing); err != nil {
		return "", err
	}
	configured := settings[signersSetting]
	path := r.configuredPath(configured.value)
	switch {
	case sameFile(path, ours):
		return "", nil
	case configured.value == "" || configured.local && leftBehind(configured.value):
		return "", r.setConfig(ctx, "gpg.ssh.allowedSignersFile", filepath.ToSlash(ours))
	}
	theirs, _ := os.ReadFile(path) // what git cannot read lists nobody
	if key, ok := canonicalKey(own); ok && !listedKeys(string(theirs))[key] {
		return path, nil
	}
	return "", nil
}

// configuredPath resolves a path from git's config as git does.
func (r *Repo) configuredPath(value string) string {
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(value) {
		return filepath.Clean(value)
	}
	return filepath.Join(r.root, value)
}

// leftBehind reports whether path is one that we configured, in a repository
// that has since been moved (the file is gone) or copied (it is in the
// original's git directory).
func leftBehind(path string) bool {
	gitDir, ok := strings.CutSuffix(filepath.ToSlash(path), "/"+stateFolder+"/"+signersFile)
	if !ok || strings.HasPrefix(path, "~") {
		return false
	}
	return strings.HasSuffix(gitDir, ".git") || filepath.IsAbs(path) && (!exists(path) || exists(filepath.Join(gitDir, "HEAD")))
}

// addSigners puts in a file the lines that missing finds it to lack.
func (r *Repo) addSigners(ctx context.Context, path string, missing func(text string) string) error {
	if text, err := os.ReadFile(path); err == nil && missing(string(text)) == "" {
		return nil
	}
	unlock, err := lockFile(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	text, err := os.ReadFile(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		// New lines go first: git names a signer by the first line with their key.
		err = writeShared(path, filepath.Dir(path), r.tempPrefix(), append([]byte(missing(string(text))), text...), 0o666)
	}
	if err != nil {
		return fault.New("cannot list the signers: %w", err).At(path, 0).Next(diskHint)
	}
	return nil
}

// missingSigners returns the lines that an allowed-signers file lacks. The key own is that of email.
func missingSigners(text, email, own string, others []string) string {
	const options = ` namespaces="git" `
	if strings.ContainsAny(email, ` ,"*?!#\`) { // ssh-keygen would read it as a pattern, a list or a comment
		email = anyPrincipal
	}
	var lines strings.Builder
	listed := listedKeys(text)
	if key, ok := canonicalKey(own); ok {
		if line := email + options + key + "\n"; !strings.Contains("\n"+text, "\n"+line) {
			lines.WriteString(line)
		}
		listed[key] = true
	}
	for _, other := range others {
		if key, ok := canonicalKey(other); ok && !listed[key] {
			lines.WriteString(anyPrincipal + options + key + "\n")
			listed[key] = true
		}
	}
	return lines.String()
}

// listedKeys returns each pair of neighbouring words in an allowed-signers
// file, which takes in every "type base64" whatever options come before it.
func listedKeys(text string) map[string]bool {
	listed := map[string]bool{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		for i := 1; i < len(words) && !strings.HasPrefix(words[0], "#"); i++ {
			listed[words[i-1]+" "+words[i]] = true
		}
	}
	return listed
}

// canonicalKey returns the key in line as "type base64" and nothing else.
func canonicalKey(line string) (string, bool) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return "", false
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))), true
}
