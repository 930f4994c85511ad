package verify

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// checkSigners checks the files in signers/, and that they list each key that sealed a file.
func (a *auditor) checkSigners(files []inspection) error {
	listed, misnamed, err := a.listedKeys(a.Head.Commit, true)
	for _, name := range misnamed {
		a.fail(fault.New("does not hold the one key that its name stands for").At(name, 0).
			Next("restore it from git history, or delete it; a key's first write adds its file"))
	}
	lister, hint := "the store", "find out whose key it is; their next write adds it to signers/"
	if a.since != "" && err == nil {
		lister, hint = a.rev, "confirm with its owner that the key is theirs before you merge"
		listed, _, err = a.listedKeys(a.since, false)
	}
	strangers := make(map[signing.PublicKey][]string)
	for _, f := range files {
		if f.sealErr == nil && !listed[f.key.Digest()] {
			strangers[f.key] = append(strangers[f.key], f.name)
		}
	}
	for key, names := range strangers {
		a.warn(fault.New("sealed by %s, a key that %s does not list (%s in all)", key.Fingerprint(), lister, wording.Count(len(names), "file")).
			At(names[0], 0).Next("%s", hint))
	}
	return err
}

// listedKeys returns the digests of the keys in signers/ at a commit, and if asked
// in the work tree too, and the files whose name is not their key's.
func (a *auditor) listedKeys(commit gitstore.ID, workTree bool) (listed map[string]bool, misnamed []string, err error) {
	files, err := signers.Committed(a.Folder, commit)
	if workTree && err == nil {
		var names []string
		names, err = a.OnDisk(folder.Signers)
		for _, name := range names {
			f := gitstore.File{Path: name} // what cannot be read holds no key
			if folder.Stamp(a.File(name)) != "" {
				f.Data, _ = os.ReadFile(a.File(name))
			}
			files = append(files, f)
		}
	}
	listed = make(map[string]bool)
	for _, f := range files {
		if digest, isKey := strings.CutSuffix(path.Base(f.Path), ".pub"); isKey && digest == keyDigest(f.Data) {
			listed[digest] = true
		} else if isKey && !slices.Contains(misnamed, f.Path) {
			misnamed = append(misnamed, f.Path)
		}
	}
	return listed, misnamed, err
}

// keyDigest returns the digest of the only key in a file, or "".
func keyDigest(data []byte) string {
	key, _, _, rest, err := ssh.ParseAuthorizedKey([]byte(textfile.Loose(data)))
	if err != nil || len(bytes.TrimSpace(rest)) > 0 {
		return ""
	}
	return naming.Hash(string(key.Marshal()), 64)
}

// checkCommits fails an SSH signature that does not hold. A commit without one is
// what gpg, a squash, a rebase or a merge button leaves, and the seals speak for it.
func (a *auditor) checkCommits(ctx context.Context) error {
	if a.Head.Commit == "" {
		return nil
	}
	a.Progress("Checking commits", 0, 0)
	commits, truncated, err := a.Repo.History.Touching(ctx, a.Head.Commit, a.since, a.Prefix)
	if err != nil {
		return err
	}
	if a.found.Commits = len(commits); truncated {
		a.found.Unchecked = append(a.found.Unchecked, fault.New("the clone is shallow, so the signatures of older commits were not checked").
			Next(`run "git fetch --unshallow"`))
	}
	for _, c := range commits {
		if signing.FromGnuPG(c.Signature) {
			a.found.SignedUnchecked++
		}
	}
	commits = slices.DeleteFunc(commits, func(c gitstore.Commit) bool { return !signers.SignedWithSSH(c) })
	errs := make([]error, len(commits))
	err = inParallel(ctx, len(commits), func(i int) error {
		_, errs[i] = signing.Verify("git", commits[i].Payload, commits[i].Signature)
		return nil
	})
	for i, c := range commits {
		if errs[i] == nil {
			a.found.Signed++
			continue
		}
		a.fail(fault.New("commit %.12s has a bad signature: it was changed after it was signed", c.ID).
			Next(`review it with "git show"; a rebase drops the signature, and --since leaves out older commits`))
	}
	return err
}
