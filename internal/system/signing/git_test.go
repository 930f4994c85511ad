//go:build unix

package signing

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh/agent"

	"github.com/engram9/engram9/internal/testenv"
)

func script(t *testing.T, name, body string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestProgramsThatMayPromptDoNotSign(t *testing.T) {
	const onCard = "ssb:u:255:22:BA34CFDC45F3A29D:1798703904::::::s:::D2760001240103040006123456780000::ed25519::"
	for _, c := range []struct{ format, name, body, cause string }{
		{"openpgp", "card", "echo " + onCard, "on a card"},
		{"openpgp", "stuck", "sleep 600", "did not answer"},
		{"x509", "gitsign", "echo unknown option >&2; exit 1", "lists no GnuPG signing key"},
		{"ssh", "op-ssh-sign", "echo usage: ssh-keygen >&2", "may prompt"},
		{"ssh", "other", "exit 1", "may prompt"},
	} {
		g := Git{Format: c.format, Key: newPair("ed25519").public, Dir: t.TempDir()}
		g.Program = script(t, c.name, `case "$*" in *-bsau*|-Y*) touch asked; esac; `+c.body)
		if _, err := g.SignCommit(nil, PublicKey{}); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.cause)
		}
		if _, err := os.Stat(filepath.Join(g.Dir, "asked")); err == nil {
			t.Errorf("%s was asked to sign", c.name)
		}
	}
}

func TestSigningKeys(t *testing.T) {
	key := func(kind, validity, uses, token string) string {
		return kind + ":" + validity + ":255:22:ID:1::::::" + uses + ":::" + token + "::ed25519::\n"
	}
	onDisk := key("sec", "u", "scESC", "+")
	for name, c := range map[string]struct {
		listing       string
		found, onCard bool
	}{
		"on disk":               {onDisk, true, false},
		"certificate":           {key("crs", "n", "sS", ""), true, false},
		"offline primary":       {key("sec", "u", "scSC", "#") + key("ssb", "u", "s", "+"), true, false},
		"no secret part":        {key("sec", "u", "scSC", "#"), false, false},
		"expired":               {key("sec", "e", "sc", "+"), false, false},
		"card":                  {onDisk + key("ssb", "u", "s", "D276"), true, true},
		"card that decrypts":    {onDisk + key("ssb", "u", "e", "D276"), true, false},
		"card that was revoked": {onDisk + key("ssb", "r", "s", "D276"), true, false},
	} {
		if found, onCard := signingKeys(c.listing); found != c.found || onCard != c.onCard {
			t.Errorf("%s: found %v, on a card %v", name, found, onCard)
		}
	}
}

func TestSSHProgramReachesItsOwnAgent(t *testing.T) {
	testenv.NeedKeygen(t)
	home, keyring, p := newHome(t), agent.NewKeyring(), newPair("ed25519")
	listen(t, func(conn net.Conn) { agent.ServeAgent(keyring, conn) })
	program := script(t, "sign", "SSH_AUTH_SOCK='"+os.Getenv("SSH_AUTH_SOCK")+`' exec ssh-keygen "$@"`)
	t.Setenv("SSH_AUTH_SOCK", "")
	testenv.Write(t, home, "locked", p.encrypted(t))
	if _, err := (Git{Format: "ssh", Key: "~/locked", Program: program}).SignCommit(nil, PublicKey{}); err == nil {
		t.Error("signed with a key that no agent holds")
	}
	if err := keyring.Add(agent.AddedKey{PrivateKey: p.raw}); err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{"key::" + p.public, "~/locked"} {
		signature := must(Git{Format: "ssh", Key: setting, Program: program}.SignCommit([]byte("hello"), PublicKey{}))
		if got, err := Verify("git", []byte("hello"), signature); err != nil || got.String() != p.public {
			t.Errorf("%.20s: signed by %v, %v", setting, got, err)
		}
	}
}
