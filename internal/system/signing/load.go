package signing

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/internal/fault"
)

const (
	keyVariable = "ENGRAM9_SIGNING_KEY"
	keyHint     = "set " + keyVariable + " to an SSH private key with no passphrase, or to its path"
	maxKeyBytes = 1 << 20
)

// Load returns the key in ENGRAM9_SIGNING_KEY; else the one that gitKey, the
// value of git's user.signingkey, names, if it signs unattended; else a key of
// our own, made on first use in the user's config folder.
func Load(gitKey string) (*Key, error) {
	go ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)) // builds the table that the first signature would wait for
	if value := strings.TrimSpace(os.Getenv(keyVariable)); value != "" {
		key, err := fromVariable(value)
		if err != nil {
			return nil, fault.New("%s cannot be used: %w", keyVariable, err).Next(keyHint)
		}
		return key, nil
	}
	if key := fromGit(gitKey); key != nil {
		return key, nil
	}
	return ownKey()
}

// fromVariable reads a key or its path. No error quotes the value, because
// what looks like a path may be a mangled key.
func fromVariable(value string) (*Key, error) {
	if strings.Contains(value, "-----BEGIN") {
		return parsePrivate(mendPasted(value))
	}
	if parsePublic(value) != nil {
		return nil, errPublicKey
	}
	text, err := readKeyFile(value)
	if err != nil {
		return nil, fmt.Errorf("it is neither a private key nor the path of one (%w)", err)
	}
	return parsePrivate(text)
}

// mendPasted undoes what secret stores and YAML files do to a key's lines.
func mendPasted(text string) string {
	text = strings.NewReplacer(`\r`, "", `\n`, "\n").Replace(strings.Trim(text, `"'`))
	var mended strings.Builder
	for line := range strings.Lines(text) {
		mended.WriteString(strings.TrimSpace(line) + "\n")
	}
	return mended.String()
}

// fromGit returns the key that user.signingkey names, or nil if that key
// cannot sign unattended.
func fromGit(setting string) *Key {
	public := publicHalf(setting)
	if public == nil {
		return nil
	}
	for _, path := range []string{setting, strings.TrimSuffix(setting, ".pub")} {
		text, _ := readKeyFile(path)
		if key, err := parsePrivate(text); err == nil && key.Public() == publicKey(public) {
			return key
		}
	}
	return fromAgent(public)
}

// publicHalf returns the public key that user.signingkey names, or nil.
func publicHalf(setting string) ssh.PublicKey {
	if public := parsePublic(strings.TrimPrefix(setting, "key::")); public != nil || setting == "" {
		return public
	}
	// An unreadable file is empty text, which names no key.
	named, _ := readKeyFile(setting)
	if public := parsePublic(named); public != nil {
		return public
	}
	key, err := parsePrivate(named)
	if err == nil {
		return key.signer.PublicKey()
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		return locked.PublicKey
	}
	sibling, _ := readKeyFile(setting + ".pub")
	return parsePublic(sibling)
}

var errPublicKey = errors.New("it is a public key")

func parsePrivate(text string) (*Key, error) {
	signer, err := ssh.ParsePrivateKey([]byte(text))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, err
	}
	switch {
	case err != nil && parsePublic(text) != nil:
		return nil, errPublicKey
	case err != nil || !unattended(signer.PublicKey()):
		// The parser's own errors may quote their input.
		return nil, errors.New("it is not a whole ed25519, ECDSA or RSA private key")
	}
	return &Key{signer}, nil
}

// parsePublic returns the key in a "type base64" line, or nil.
func parsePublic(text string) ssh.PublicKey {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return nil
	}
	return key
}

// unattended rules out hardware keys, which wait for a touch, and the kinds
// that a plain allowed-signers line cannot vouch for.
func unattended(key ssh.PublicKey) bool {
	switch key.Type() {
	case ssh.KeyAlgoED25519, ssh.KeyAlgoRSA, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521:
		return true
	}
	return false
}

// readKeyFile reads a regular file, since a pipe or a device could block. Its
// errors leave out the path.
func readKeyFile(path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxKeyBytes) {
		return "", errors.New("not a regular file of at most 1 MiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fault.Pathless(err)
	}
	return string(data), nil
}
