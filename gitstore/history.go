package gitstore

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// A History answers questions about a repository's commits. It changes none.
type History struct {
	layout
	objects *objectReader
}

// A Commit is what history says about who made a change.
type Commit struct {
	ID        ID
	Author    string    // the name alone
	Time      time.Time // the author's, in UTC
	Payload   []byte    // what Signature signs
	Signature []byte    // armored; empty if the commit is unsigned
	Truncated bool      // a shallow clone ends here, so the change may be older
}

// Commit reads a commit.
func (h History) Commit(id ID) (Commit, error) {
	data, err := h.objects.read(plumbing.CommitObject, id)
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{ID: id}
	header, message, _ := strings.Cut(string(data), "\n\n")
	var field string
	for line := range strings.Lines(header + "\n") {
		name, value, _ := strings.Cut(line, " ")
		if name != "" { // otherwise the line continues the field above
			field = name
		}
		if name == string(author) {
			commit.Author, commit.Time = decodeStamp(value)
		}
		switch field {
		case id.format().signatureHeader:
			commit.Signature = append(commit.Signature, value...)
		case sha1Format.signatureHeader, sha256Format.signatureHeader: // signs another form of the commit, and is no part of this one
		default:
			commit.Payload = append(commit.Payload, line...)
		}
	}
	commit.Payload = append(commit.Payload, "\n"+message...)
	return commit, nil
}

// decodeStamp reads "name <email> seconds zone". A bad date gives the zero time.
func decodeStamp(stamp string) (name string, when time.Time) {
	name, _, _ = strings.Cut(stamp, "<")
	date := strings.TrimSpace(stamp[strings.LastIndex(stamp, ">")+1:])
	digits, _, _ := strings.Cut(date, " ")
	if seconds, err := strconv.ParseInt(digits, 10, 64); err == nil {
		when = time.Unix(seconds, 0).UTC()
	}
	return strings.TrimSpace(name), when
}

// Touching returns the commits that change anything in a folder, among those that
// tip reaches and since, unless it is "", does not. truncated says that a shallow
// clone may lack some of them.
func (h History) Touching(ctx context.Context, tip, since ID, dir string) (commits []Commit, truncated bool, err error) {
	out, err := git(h.root, "rev-list", "--full-history").with(span(tip, since)...).with(dir).output(ctx)
	if err != nil {
		return nil, false, err
	}
	for id := range strings.FieldsSeq(out) {
		commit, err := h.Commit(ID(id))
		if err != nil {
			return nil, false, err
		}
		commits = append(commits, commit)
	}
	if !h.shallow() {
		return commits, false, nil
	}
	// Where a shallow clone ends, a commit seems to have no parents.
	roots, err := git(h.root, "rev-list", "--max-parents=0").with(span(tip, since)...).output(ctx)
	return commits, roots != "", err
}

// LastAuthor returns who made the newest commit at or before rev that changed a
// file, or "" if there is none.
func (h History) LastAuthor(ctx context.Context, rev, name string) string {
	out, _ := git(h.root, "log", "-1", "--no-show-signature", "--format=%an", "--end-of-options", rev, "--", name).output(ctx)
	return strings.TrimSpace(out)
}

// Ahead counts the commits that tip has and base, which may be "", lacks.
func (h History) Ahead(ctx context.Context, tip, base ID) (int, error) {
	if tip == "" || tip == base {
		return 0, nil
	}
	out, err := git(h.root, "rev-list", "--count").with(span(tip, base)...).output(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

// PathsAhead returns the files that are touched by the commits that Ahead
// counts, whether or not tip still has them.
func (h History) PathsAhead(ctx context.Context, tip, base ID) ([]string, error) {
	commits, err := git(h.root, "rev-list").with(span(tip, base)...).output(ctx)
	if err != nil {
		return nil, err
	}
	out, err := git(h.root, "diff-tree", "--stdin", "--root", "-r", "-c", "--no-commit-id", "--name-only", "--no-renames", "-z").
		reading(commits).output(ctx)
	return splitNUL(out), err
}

// span selects the commits that tip has and base, which may be "", lacks. Paths may follow.
func span(tip, base ID) []string {
	if base == "" {
		return []string{string(tip), "--"}
	}
	return []string{string(tip), "^" + string(base), "--"}
}

// unmerged is how long a commit may lie on a branch before others see it.
const unmerged = 90 * 24 * time.Hour

// Had reports whether a commit that tip reaches has touched a file since about some time. That
// spares a walk through all of history for a file that was never tracked.
func (h History) Had(ctx context.Context, tip ID, name string, since time.Time) bool {
	last, err := h.Commit(tip)
	if err != nil {
		return false
	}
	from := max(min(since.Unix(), last.Time.Unix())-int64(unmerged.Seconds()), 0)
	out, _ := git(h.root, "rev-list", "-1", "--full-history", "--max-age="+strconv.FormatInt(from, 10), string(tip), "--", name).output(ctx)
	return out != ""
}
