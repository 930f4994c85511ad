package scope

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/signing"
)

// Drafted says what [Draft] did.
type Drafted struct {
	Path    string `json:"path"`
	Created bool   `json:"created"` // if not, the file was there, and is as it was
	Key     string `json:"key"`     // the user's, as a mandate would list it
}

// Draft writes a mandate to fill in, in dir or, if that is "", at the top of the
// working folder's repository. It never overwrites one.
func Draft(ctx context.Context, dir string) (d Drafted, err error) {
	u, err := userIn(ctx, dir)
	if err != nil {
		return d, err
	}
	if dir == "" {
		dir = u.top
	}
	file := filepath.Join(dir, acm.Folder, acm.MandateFile)
	d = Drafted{Path: fromHere(file), Key: u.line()}
	if err := os.Mkdir(filepath.Dir(file), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return d, unwritable(file, err)
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return d, nil
	} else if err == nil {
		_, err = f.WriteString(acm.Draft(d.Key))
		if err = errors.Join(err, f.Close()); err != nil {
			os.Remove(file)
		}
	}
	d.Created = err == nil
	return d, unwritable(file, err)
}

// Confirmed says what [Confirm] did.
type Confirmed struct {
	Path      string `json:"path"`
	Signature string `json:"signature"` // the file that it wrote
	Digest    string `json:"digest"`
	Signer    string `json:"signer"`    // the key's fingerprint
	Key       string `json:"key"`       // as a mandate would list it
	Principal bool   `json:"principal"` // if not, no principals are listed
}

// Confirm signs the mandate of the nearest scope at or above dir with the user's key.
func Confirm(ctx context.Context, dir string) (c Confirmed, err error) {
	u, err := userIn(ctx, dir)
	if err != nil {
		return c, err
	}
	a, err := Find(ctx, dir)
	if err != nil {
		return c, err
	}
	if !a.Governed() {
		return c, fault.Usage("no mandate here or in any folder above").Next(`"engram9 acm init" drafts one`)
	}
	nearest := len(a.Mandates) - 1
	m, principals := a.Mandates[nearest], a.Principals(nearest)
	if m.Problem != nil {
		return c, m.Problem
	}
	file := filepath.Join(m.Dir, acm.Folder, acm.ConfirmationFile)
	c = Confirmed{Signature: fromHere(file), Digest: m.Digest, Signer: u.key.Public().Fingerprint(), Key: u.line()}
	c.Path = fromHere(filepath.Join(m.Dir, acm.Folder, acm.MandateFile))
	c.Principal = acm.Lists(principals, c.Signer)
	if !c.Principal && len(principals) > 0 {
		return c, fault.New("your key is not among its principals").At(c.Path, 0).
			Next("set ENGRAM9_SIGNING_KEY to a principal's key, or ask a principal to list yours: %s", c.Key)
	}
	signature, err := u.key.Sign(acm.Namespace, []byte(m.Text))
	if err != nil {
		return c, err
	}
	// Renaming loses no earlier signature to a failure, and follows no link.
	unfinished := file + ".new"
	os.Remove(unfinished)
	defer os.Remove(unfinished)
	if err = os.WriteFile(unfinished, signature, 0o666); err == nil {
		err = os.Rename(unfinished, file)
	}
	return c, unwritable(file, err)
}

// A user is who runs the program in some folder.
type user struct {
	key  *signing.Key
	name string
	top  string // of the folder's repository; "" outside git
}

func userIn(ctx context.Context, dir string) (u user, err error) {
	if info, err := os.Stat(filepath.Clean(dir)); err != nil || !info.IsDir() {
		return u, fault.Usage("not a folder").At(dir, 0).Next("name the folder that the mandate governs")
	}
	repo, err := open(ctx, filepath.Clean(dir))
	if err != nil {
		return u, err
	}
	gitKey := ""
	if repo != nil {
		defer repo.Close()
		gitKey, u.name, u.top = repo.SSHSigningKey(ctx), repo.User(ctx), repo.Root()
	}
	u.key, err = signing.Load(gitKey)
	return u, err
}

func (u user) line() string { return strings.TrimSpace(u.key.Public().String() + " " + u.name) }

// fromHere returns the way to a file from the working folder.
func fromHere(file string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if rel, err := filepath.Rel(here, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func unwritable(file string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New("cannot be written: %w", fault.Pathless(err)).At(fromHere(file), 0).Next("check that %s is a folder that you may write to", acm.Folder)
}
