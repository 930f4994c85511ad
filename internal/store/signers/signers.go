// Package signers reads the keys in a store's signers/, and says whose a seal or a commit is.
package signers

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/wording"
)

// A Signature is the result of checking a seal or a commit.
type Signature struct {
	Present   bool // and of a kind that can be checked
	Good      bool
	Unchecked bool   // it is OpenPGP or X.509
	Signer    string // the key's fingerprint, if Good
	Name      string // whose key that is, as people are shown it
	Listed    bool   // the store lists that key
}

// A List is the keys that a store lists, and whose they are. A key goes by the author of
// the commit that first listed it, so its holder cannot take another name for one write.
type List struct {
	keys     []string
	listedBy map[string]gitstore.Commit // by the name of the key's file
	count    map[string]int             // how many keys go by each name
	known    map[signing.PublicKey]string
}

func newList(keys []string, listedBy map[string]gitstore.Commit) List {
	l := List{keys, make(map[string]gitstore.Commit), make(map[string]int), make(map[signing.PublicKey]string)}
	for file, c := range listedBy {
		l.listedBy[path.Base(file)] = c
		l.count[foldName(c.Author)]++
	}
	return l
}

// inWorkTree returns the list that the work tree has.
func inWorkTree(ctx context.Context, f *folder.Folder) (List, error) {
	files, err := f.OnDisk(folder.Signers)
	if err != nil {
		return List{}, err
	}
	listedBy, err := addedBy(ctx, f, folder.Signers, files)
	return newList(Keys(f), listedBy), err
}

// addedBy returns the commits that added some files below dir, by their paths in the repository.
func addedBy(ctx context.Context, f *folder.Folder, dir string, names []string) (map[string]gitstore.Commit, error) {
	if f.Repo == nil || len(names) == 0 {
		return nil, nil
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = f.InRepo(name)
	}
	return f.Repo.History.Added(ctx, f.InRepo(dir), paths)
}

// InCommits returns the list that the first of some commits has. The others only name
// the keys that it lacks.
func InCommits(ctx context.Context, f *folder.Folder, tips ...gitstore.ID) (List, error) {
	var keys []string
	listedBy := make(map[string]gitstore.Commit)
	for n, tip := range tips {
		listed, err := Committed(f, tip)
		if err != nil {
			return List{}, err
		}
		for i := 0; i < len(listed) && n == 0; i++ {
			keys = append(keys, strings.TrimSpace(string(listed[i].Data)))
		}
		listed = slices.DeleteFunc(listed, func(e gitstore.File) bool { return listedBy[e.Path].ID != "" })
		if len(listed) == 0 {
			continue
		}
		commits, truncated, err := f.Repo.History.Touching(ctx, tip, "", f.InRepo(folder.Signers))
		if err != nil {
			return List{}, err
		}
		for i, c := range commits { // newest first
			c.Truncated = truncated && i == len(commits)-1
			for _, e := range listed {
				then, err := f.Lookup(c.ID, e.Path)
				if err != nil {
					return List{}, err
				}
				if then.ID != "" {
					listedBy[e.Path] = c
				}
			}
		}
	}
	return newList(keys, listedBy), nil
}

// Seal checks the seal of a log file.
func (l List) Seal(file []byte) Signature { return l.judge(logfile.Verify(file)) }

// Commit checks the SSH signature of a commit.
func (l List) Commit(c gitstore.Commit) Signature {
	if !SignedWithSSH(c) {
		return Signature{Unchecked: signing.FromGnuPG(c.Signature)}
	}
	return l.judge(signing.Verify("git", c.Payload, c.Signature))
}

func (l List) judge(key signing.PublicKey, err error) Signature {
	if err != nil {
		return Signature{Present: !errors.Is(err, logfile.ErrUnsealed)}
	}
	return Signature{Present: true, Good: true, Signer: key.Fingerprint(), Name: l.holder(key), Listed: slices.Contains(l.keys, key.String())}
}

// holder returns the name of a key's holder, as people are shown it.
func (l List) holder(key signing.PublicKey) string {
	if l.known[key] == "" {
		c := l.listedBy[key.Digest()+".pub"]
		name, shared := c.Author, l.count[foldName(c.Author)] > 1
		// Whoever squashes a branch is the author of others' keys too, as is the first commit of a shallow clone.
		if (shared || c.Truncated) && !bytes.Contains(c.Payload, []byte("\n"+Trailer(key, c.Author))) {
			if by, _ := signing.Verify("git", c.Payload, c.Signature); by != key {
				name = ""
			}
		}
		l.known[key] = wording.Signer(name, key.Fingerprint(), shared)
	}
	return l.known[key]
}

// Trailer returns the line by which a commit that lists a key, but is signed with
// another, says that the key is its author's.
func Trailer(key signing.PublicKey, author string) string {
	return "Engram9-Key: " + key.Fingerprint() + " " + author + "\n"
}

func foldName(name string) string { return strings.ToLower(norm.NFKC.String(wording.Name(name))) }

// SignedWithSSH reports whether c has an SSH signature, good or bad.
func SignedWithSSH(c gitstore.Commit) bool {
	return bytes.HasPrefix(c.Signature, []byte("-----BEGIN SSH SIGNATURE-----"))
}

// Keys returns the public keys that the work tree lists.
func Keys(f *folder.Folder) []string {
	var keys []string
	entries, _ := os.ReadDir(f.File(folder.Signers))
	for _, e := range entries {
		if data, err := os.ReadFile(filepath.Join(f.File(folder.Signers), e.Name())); err == nil {
			keys = append(keys, strings.TrimSpace(string(data)))
		}
	}
	return keys
}

// Committed returns the files that a commit has in signers/.
func Committed(f *folder.Folder, commit gitstore.ID) ([]gitstore.File, error) {
	entries, err := f.Changed(folder.Signers, "", commit)
	files := make([]gitstore.File, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		files[i].Path = entries[i].Path
		files[i].Data, err = f.Repo.Read(entries[i].ID)
	}
	return files, err
}

// File returns the file that lists a key.
func File(key *signing.Key) gitstore.File {
	public := key.Public()
	return gitstore.File{Path: path.Join(folder.Signers, public.Digest()+".pub"), Data: []byte(public.String() + "\n")}
}
