package signing

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/process"
)

// programPatience is long enough for gpg to start its agent and decrypt a key.
const programPatience = 2 * time.Second

// Git is how a user's git is set to sign commits. The zero value signs none.
type Git struct {
	Format     string // "openpgp", "x509" or "ssh"
	Key        string // user.signingkey
	Program    string // "" for the format's usual one
	KeyCommand string // gpg.ssh.defaultKeyCommand
	Dir        string // where git runs those
}

// SignCommit signs a commit as git would, or fails if that might prompt. It returns
// no signature where loaded, the key from [Load], is the one to sign with.
func (g Git) SignCommit(commit []byte, loaded PublicKey) ([]byte, error) {
	if strings.TrimSpace(os.Getenv(keyVariable)) != "" {
		return nil, nil
	}
	switch g.Format {
	case "openpgp":
		return g.signWithGnuPG(cmp.Or(g.Program, "gpg"), commit)
	case "x509":
		return g.signWithGnuPG(cmp.Or(g.Program, "gpgsm"), commit)
	case "ssh":
		return g.signWithSSH(commit, loaded)
	}
	return nil, nil
}

// signWithSSH follows the two settings that Load does not, since they run programs.
func (g Git) signWithSSH(commit []byte, loaded PublicKey) ([]byte, error) {
	if g.Key == "" && g.KeyCommand != "" {
		out, _, err := g.run(nil, "sh", "-c", g.KeyCommand)
		if err != nil {
			return nil, fmt.Errorf("gpg.ssh.defaultKeyCommand gave no key: %w", err)
		}
		g.Key, _, _ = strings.Cut(out, "\n")
		if key := fromGit(g.Key); key != nil {
			return key.Sign("git", commit)
		}
	}
	public := publicHalf(g.Key)
	switch {
	case public == nil || publicKey(public) == loaded:
		return nil, nil
	case !unattended(public):
		return nil, fmt.Errorf("keys of type %s are not used", public.Type())
	case g.Program == "":
		return nil, errors.New("ssh-agent did not sign with yours")
	}
	return g.signWithKeygen(public, commit)
}

// signWithKeygen has gpg.ssh.program sign, which may reach an agent that we cannot.
// Given only the public half of a key, ssh-keygen has no passphrase to ask for.
func (g Git) signWithKeygen(public ssh.PublicKey, commit []byte) ([]byte, error) {
	// 1Password's program opens a dialog, so it is not even asked what it is.
	if strings.HasPrefix(filepath.Base(g.Program), "op-ssh-sign") {
		return nil, mayPrompt(g.Program, "ssh-keygen")
	}
	if _, usage, _ := g.run(nil, g.Program, "-?"); !strings.Contains(usage, "usage: ssh-keygen") {
		return nil, mayPrompt(g.Program, "ssh-keygen")
	}
	dir, err := os.MkdirTemp("", "engram9-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "key")
	if err := os.WriteFile(file, ssh.MarshalAuthorizedKey(public), 0o600); err != nil {
		return nil, err
	}
	signature, _, err := g.run(commit, g.Program, "-Y", "sign", "-n", "git", "-f", file)
	if err == nil {
		_, err = Verify("git", commit, []byte(signature))
	}
	return []byte(signature), err
}

func mayPrompt(program, known string) error {
	return fmt.Errorf("%s is not %s, and may prompt", program, known)
}

// run runs a program with no terminal, and not for long. Its output has no carriage returns.
func (g Git) run(input []byte, program string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), programPatience)
	defer cancel()
	var out, errOut strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.Dir, bytes.NewReader(input), &out, &errOut
	cmd.Env = append(cmd.Environ(), "SSH_ASKPASS_REQUIRE=never")
	process.Detach(cmd)
	cmd.Cancel = func() error { process.KillGroup(cmd.Process); return nil }
	cmd.WaitDelay = programPatience / 10 // an agent that it starts may keep its output open
	switch err = cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case ctx.Err() != nil:
		err = fmt.Errorf("%s did not answer within %v", program, programPatience)
	default:
		err = fmt.Errorf("%s failed: %w", program, fault.Pathless(err))
	}
	return strings.ReplaceAll(out.String(), "\r", ""), errOut.String(), err
}
