package gitstore

import (
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"
	"time"
)

// log runs "git log -z" with the user's settings for it overruled.
func (h History) log(args ...string) call {
	return git(h.root, "log", "-z", "--root", "--no-renames", "--no-follow", "--no-relative", "--no-show-signature", "--no-notes",
		"--no-color", "--no-ext-diff", "--no-textconv", "--encoding=UTF-8", "-O/dev/null").with(args...)
}

// An Edit is what a commit did to one file, as against one of its parents.
type Edit struct {
	Commit        ID
	Time          time.Time // the author's
	Merge         bool
	Path          string
	Before, After ID // empty where the file does not exist
}

// Edits returns the edits below a folder by the commits that tip has and since, which may
// be "", lacks, oldest first. truncated says that a shallow clone may lack some.
func (h History) Edits(ctx context.Context, tip, since ID, dir string) (edits []Edit, truncated bool, err error) {
	return h.edits(ctx, h.log(), append(span(tip, since), dir))
}

// EditsNamed returns the edits that tip reaches to files whose paths end in name, oldest first.
func (h History) EditsNamed(ctx context.Context, tip ID, name string) ([]Edit, error) {
	edits, _, err := h.edits(ctx, h.log().withEnv("GIT_LITERAL_PATHSPECS=0"), append(span(tip, ""), ":(glob)**/"+name))
	return edits, err
}

func (h History) edits(ctx context.Context, log call, which []string) (edits []Edit, truncated bool, err error) {
	out, err := log.with("--ignore-submodules=none", "--full-history", "--topo-order", "--reverse", "--diff-merges=separate",
		"--raw", "--no-abbrev", "--format=%H %at %P").with(which...).output(ctx)
	blob := func(id string) ID {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return ID(id)
	}
	var e Edit
	for fields := splitNUL(out); len(fields) > 0; fields = fields[1:] {
		switch words := strings.Fields(fields[0]); {
		case len(words) == 5 && words[0][0] == ':' && len(fields) > 1: // two modes, two blobs and a status
			fields = fields[1:]
			e.Path, e.Before, e.After = fields[0], blob(words[2]), blob(words[3])
			edits = append(edits, e)
		case len(words) > 1:
			seconds, _ := strconv.ParseInt(words[1], 10, 64)
			e = Edit{Commit: ID(words[0]), Time: time.Unix(seconds, 0).UTC(), Merge: len(words) > 3}
			truncated = truncated || len(words) == 2 && h.shallow()
		}
	}
	return edits, truncated, err
}

// A Message is what a commit's author said of it, and the files that it touched.
type Message struct {
	Short  string // the abbreviated id
	Author string
	Date   time.Time // the author's, which a rebase keeps
	Text   string
	Files  []string // none for a merge
}

// Messages returns the commits that tip has and since, which may be "", has not.
// Children come before their parents.
func (h History) Messages(ctx context.Context, tip, since ID) ([]Message, error) {
	out, err := h.log("--name-only", "--date-order", "--format=%x00%h%x00%aN%x00%at%x00%B").with(span(tip, since)...).output(ctx)
	if err != nil {
		return nil, err
	}
	var messages []Message
	// An empty field, which no file's name is, begins each commit.
	for fields := strings.Split(out, "\x00"); len(fields) > 4; {
		seconds, _ := strconv.ParseInt(fields[3], 10, 64) // git prints none for a damaged date
		m := Message{Short: fields[1], Author: fields[2], Date: time.Unix(seconds, 0).UTC(), Text: fields[4]}
		for fields = fields[5:]; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
			m.Files = append(m.Files, strings.TrimPrefix(fields[0], "\n"))
		}
		messages = append(messages, m)
	}
	// Where a shallow clone ends, git lists every file as new.
	if n := len(messages); n > 0 && since == "" && h.cutShort(ctx, tip, tip) {
		messages[n-1].Files = nil
	}
	return messages, nil
}

// Successors says what became of a file or folder that is not in a commit or, if
// that is "", the work tree: what git takes it to have been renamed to, and the
// other files that were added as it went. If history does not say, both are empty.
func (r *Repo) Successors(ctx context.Context, commit ID, name string) (renamed string, added []string) {
	diff := git(r.root, "diff", "--no-ext-diff", "--no-textconv", "--name-status", "-z", "--find-renames", "--diff-filter=AR")
	head, _ := r.Head(ctx)
	if entry, _ := r.Lookup(head.Commit, name); commit == "" && entry.ID != "" {
		untracked, _ := git(r.root, "ls-files", "--others", "--exclude-standard", "-z").output(ctx)
		diff, added = diff.with(string(head.Commit), "--"), splitNUL(untracked)
	} else {
		deleter, _ := git(r.root, "log", "-1", "--no-show-signature", "--format=%H", "--no-renames", "--diff-filter=D",
			string(cmp.Or(commit, head.Commit, r.format.zero())), "--", name).answer(ctx)
		if deleter == "" {
			return "", nil
		}
		diff = diff.with(deleter+"^", deleter, "--")
	}
	out, _ := diff.output(ctx)
	for fields := splitNUL(out); len(fields) >= 2; fields = fields[2:] {
		if fields[0] == "A" {
			added = append(added, fields[1])
			continue
		}
		from, to := fields[1], fields[2]
		if rest, within := strings.CutPrefix(from+"/", name+"/"); within && renamed == "" && strings.HasSuffix(to+"/", "/"+rest) {
			renamed = path.Clean(strings.TrimSuffix(to+"/", rest))
		}
		fields, added = fields[1:], append(added, to)
	}
	return renamed, added
}
